package org.offscope.trace.findings.rules;

import java.util.List;
import org.offscope.image.DeviceImage;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Scan;

/** Every rule. To add one, name it in {@code Rule}, write a {@link Detector} in this package and list it here. */
public final class Rules {
    private Rules() {}

    /** A pass over a trace that applies them all. */
    public static Scan scan(Trace trace, List<DeviceImage> images, boolean running) {
        RuleContext context = new RuleContext(trace, images, running);
        return new Scan(
                context,
                List.of(
                        new DeviceFault(context),
                        new DeviceHazard(context),
                        new DeviceAssertion(context),
                        new MappingExtension(context),
                        new NotPresent(context),
                        new OutOfMemory(context),
                        new WrongArchitecture(context),
                        new HostFallback(context),
                        new UnfinishedOperation(context),
                        new SectionOverrun(context),
                        new MissingWait(context),
                        new Violations(context),
                        new LostResult(context),
                        new OverwrittenResult(context),
                        new SkippedCopy(context),
                        new NeverReleased(context),
                        new DuplicateTransfer(context),
                        new RoundTrip(context),
                        new RepeatedAllocation(context),
                        new UnusedTransfer(context),
                        new UnusedAllocation(context),
                        new GenericMode(context),
                        new RegisterSpill(context),
                        new UnderfilledGrid(context),
                        new TracingUnavailable(context),
                        new RunawayIndent(context),
                        new HostcallOffset(context),
                        new Unsupported(context)));
    }
}
