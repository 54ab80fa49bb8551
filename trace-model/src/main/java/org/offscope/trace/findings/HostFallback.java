package org.offscope.trace.findings;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;

/** Target regions ran on the host. */
final class HostFallback implements Detector.OfReports {
    private static final Pattern NO_DEVICE =
            Pattern.compile("Disabling nvptx offloading|Offload is disabled|No RTL found for image");

    /** These also appear on a machine whose GPU is of the other make. */
    private static final Pattern NO_PLUGIN =
            Pattern.compile("Run-time could not be initialized|no CUDA-capable device|driver version is insufficient");

    private static final String FIX =
            "Run 'offscope doctor' to see which devices and runtimes work, and check OMP_TARGET_OFFLOAD, the device number and any if clause. OMP_TARGET_OFFLOAD=mandatory makes a missing device an error.";

    private final Facts facts;
    private final Drafts regions;
    private int noDevice = Events.NONE;
    private int noPlugin = Events.NONE;

    HostFallback(Facts facts) {
        this.facts = facts;
        this.regions = facts.drafts(Rule.HOST_FALLBACK);
    }

    @Override
    public void told(int event, EventKind kind, Rank rank) {
        String text = facts.trace.nameOf(event);
        if (kind == EventKind.FALLBACK) {
            regions.of(null, 0, event).in(facts.trace.kernelOf(event)).times(1).cite("Ran on the host", event);
        } else if (kind == EventKind.NOTE && text != null && !facts.kernels.anyLaunched()) {
            noDevice = NO_DEVICE.matcher(text).find() ? event : noDevice;
            noPlugin = NO_PLUGIN.matcher(text).find() ? event : noPlugin;
        }
    }

    @Override
    public Stream<Finding> findings() {
        String others = facts.kernels.anyLaunched()
                ? " Other launches did reach a device, so look first at its if and device clauses."
                : " Nothing ran on a device at all.";
        List<Finding> found = new ArrayList<>();
        regions.stream()
                .forEach(draft -> found.add(draft.finish(
                        Severity.WARNING,
                        Confidence.PROVEN,
                        "This target region ran on the host, " + Words.times(draft.count()) + "." + others,
                        FIX)));
        Failure.findings(
                        facts,
                        Rule.HOST_FALLBACK,
                        (failure, count) -> failure.draft(facts, Rule.HOST_FALLBACK, null)
                                .times(count)
                                .finish(
                                        Severity.ERROR,
                                        Confidence.PROVEN,
                                        "No device could run the region: " + Words.quote(failure.cause()),
                                        FIX))
                .forEach(found::add);
        int sign = noDevice != Events.NONE ? noDevice : noPlugin;
        if (found.isEmpty()
                && sign != Events.NONE
                && !facts.kernels.anyLaunched()
                && facts.failures.isEmpty()
                && !facts.running) {
            found.add(new Draft(Rule.HOST_FALLBACK, null, null)
                    .cite("The runtime's remark", sign)
                    .finish(
                            sign == noDevice ? Severity.WARNING : Severity.NOTE,
                            Confidence.SUSPECTED,
                            "The runtime said " + Words.quote(String.valueOf(facts.trace.nameOf(sign)))
                                    + " The input shows no launch, so the regions may have run on the host.",
                            FIX));
        }
        return found.stream();
    }
}
