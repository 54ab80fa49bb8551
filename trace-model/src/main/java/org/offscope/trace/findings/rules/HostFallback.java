package org.offscope.trace.findings.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Failure;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.ReportedFailure;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Wording;

/** Target regions ran on the host. */
public final class HostFallback implements Detector.OfReports {

    private static final String FIX =
            "Run 'offscope doctor' to see which devices and runtimes work, and check OMP_TARGET_OFFLOAD, the device number and any if clause. OMP_TARGET_OFFLOAD=mandatory makes a missing device an error.";

    private static final String NVIDIA_FIX =
            "Check with nvidia-smi that the job has a GPU and a driver. Compile and link with -mp=gpu, and with a -gpu= option that this machine supports.";

    private final RuleContext context;
    private final Drafts regions;
    private int noDevice = Events.NONE;
    private int noPlugin = Events.NONE;

    HostFallback(RuleContext context) {
        this.context = context;
        this.regions = context.drafts(Rule.HOST_FALLBACK);
    }

    @Override
    public void reported(int event, EventKind kind, RankState rank) {
        Fact fact = context.trace.factOf(event);
        if (kind == EventKind.FALLBACK) {
            regions.of(null, 0, event)
                    .in(context.trace.kernelOf(event))
                    .times(1)
                    .cite("Ran on the host", event);
        } else if (!context.kernels.anyLaunched()) {
            noDevice = fact == Fact.Remark.NO_DEVICE ? event : noDevice;
            noPlugin = fact == Fact.Remark.NO_PLUGIN ? event : noPlugin;
        }
    }

    @Override
    public Stream<Finding> findings() {
        String others = context.kernels.anyLaunched()
                ? " Other launches did reach a device, so look first at its if and device clauses."
                : " Nothing ran on a device at all.";
        List<Finding> found = new ArrayList<>();
        regions.stream()
                .forEach(draft -> found.add(draft.finish(
                        Severity.WARNING,
                        Confidence.PROVEN,
                        "This target region ran on the host, " + Wording.times(draft.count()) + "." + others,
                        FIX)));
        ReportedFailure.findings(
                        context,
                        Rule.HOST_FALLBACK,
                        (failure, count) -> failure.draft(context, null)
                                .times(count)
                                .finish(
                                        Severity.ERROR,
                                        Confidence.PROVEN,
                                        "No device could run the region: " + failure.quote(),
                                        failure.report().runtime() == Failure.Reporter.NVIDIA ? NVIDIA_FIX : FIX))
                .forEach(found::add);
        int sign = noDevice != Events.NONE ? noDevice : noPlugin;
        if (found.isEmpty()
                && sign != Events.NONE
                && !context.kernels.anyLaunched()
                && context.failures.isEmpty()
                && !context.running) {
            found.add(new Draft(Rule.HOST_FALLBACK, null, null)
                    .cite("The runtime's remark", sign)
                    .finish(
                            sign == noDevice ? Severity.WARNING : Severity.NOTE,
                            Confidence.SUSPECTED,
                            "The runtime said " + Wording.quote(String.valueOf(context.trace.nameOf(sign)))
                                    + " The input shows no launch, so the regions may have run on the host.",
                            FIX));
        }
        return found.stream();
    }
}
