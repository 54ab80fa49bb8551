package org.offscope.trace.findings.rules;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.offscope.image.DeviceImage;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.ReportedFailure;
import org.offscope.trace.findings.scan.RuleContext;

/** The program has no image that the installed GPU can run. */
public final class WrongArchitecture implements Detector.OfReports {

    private final RuleContext context;
    private int mismatch = Events.NONE;
    private Fact.ImageMismatch pair = new Fact.ImageMismatch(null, null);

    WrongArchitecture(RuleContext context) {
        this.context = context;
    }

    @Override
    public void reported(int event, EventKind kind, RankState rank) {
        if (context.trace.factOf(event) instanceof Fact.ImageMismatch found) {
            pair = found;
            mismatch = event;
        }
    }

    @Override
    public Stream<Finding> findings() {
        boolean known = pair.device() != null;
        String archs = context.images.stream().map(DeviceImage::arch).distinct().collect(Collectors.joining(", "));
        String built = known
                ? " It was built for " + pair.image() + ", and the device is " + pair.device() + "."
                : archs.isEmpty() ? "" : " It was built for " + archs + ".";
        String fix = known
                ? "Build with --offload-arch=" + pair.device() + "."
                : "Build with --offload-arch= (GCC: -foffload-options=-march=) set to the installed GPU, which 'offscope doctor' names.";
        if (context.failuresOf(Rule.WRONG_ARCHITECTURE).findAny().isPresent()) {
            return ReportedFailure.findings(
                    context,
                    Rule.WRONG_ARCHITECTURE,
                    (failure, count) -> failure.draft(context, null)
                            .times(count)
                            .cite("The mismatch", mismatch)
                            .finish(
                                    Severity.ERROR,
                                    Confidence.PROVEN,
                                    "The program has no image for this device: " + failure.quote() + built,
                                    fix));
        }
        // A program built for several GPUs has mismatches too, and then launches with the image that fits.
        if (mismatch == Events.NONE || context.kernels.anyLaunched() || context.running) {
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
