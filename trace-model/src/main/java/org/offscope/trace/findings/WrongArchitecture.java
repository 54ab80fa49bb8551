package org.offscope.trace.findings;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.offscope.image.DeviceImage;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;

/** The program has no image that the installed GPU can run. */
final class WrongArchitecture implements Detector.OfReports {
    private static final Pattern MISMATCH = Pattern.compile("\\[Image: ([^]]+)].{0,20}?\\[Env(?:ironment)?: ([^]:]+)");

    private final Facts facts;
    private int mismatch = Events.NONE;

    WrongArchitecture(Facts facts) {
        this.facts = facts;
    }

    @Override
    public void told(int event, EventKind kind, Rank rank) {
        String text = facts.trace.nameOf(event);
        if (kind == EventKind.NOTE && text != null && text.startsWith("Incompatible: ")) {
            mismatch = event;
        }
    }

    @Override
    public Stream<Finding> findings() {
        Matcher pair = MISMATCH.matcher(mismatch == Events.NONE ? "" : String.valueOf(facts.trace.nameOf(mismatch)));
        boolean known = pair.find();
        String archs = facts.images.stream().map(DeviceImage::arch).distinct().collect(Collectors.joining(", "));
        String built = known
                ? " It was built for " + pair.group(1) + ", and the device is " + pair.group(2) + "."
                : archs.isEmpty() ? "" : " It was built for " + archs + ".";
        String fix = known
                ? "Build with --offload-arch=" + pair.group(2) + "."
                : "Build with --offload-arch= (GCC: -foffload-options=-march=) set to the installed GPU, which 'offscope doctor' names.";
        if (facts.failuresOf(Rule.WRONG_ARCHITECTURE).findAny().isPresent()) {
            return Failure.findings(
                    facts,
                    Rule.WRONG_ARCHITECTURE,
                    (failure, count) -> failure.draft(facts, Rule.WRONG_ARCHITECTURE, null)
                            .times(count)
                            .cite("The mismatch", mismatch)
                            .finish(
                                    Severity.ERROR,
                                    Confidence.PROVEN,
                                    "The program has no image for this device: " + Words.quote(failure.cause()) + built,
                                    fix));
        }
        // A program built for several GPUs has mismatches too, and then launches with the image that fits.
        if (mismatch == Events.NONE || facts.kernels.anyLaunched() || facts.running) {
            return Stream.empty();
        }
        return Stream.of(new Draft(Rule.WRONG_ARCHITECTURE, null, null)
                .cite("The mismatch", mismatch)
                .finish(
                        Severity.WARNING,
                        Confidence.SUSPECTED,
                        "The runtime refused an image, and no kernel was launched." + built,
                        fix));
    }
}
