package org.offscope.trace.findings.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.ReportedFailure;
import org.offscope.trace.findings.scan.RuleContext;

/**
 * What the runtime said before a fault.
 *
 * @param listed the notes that name its last kernels, the latest launch first
 * @param xnack its warning that unified shared memory is off, or {@link Events#NONE}
 */
record FaultPrelude(Trace trace, List<Integer> listed, int xnack) {
    /** LLVM lists up to 8 kernels, and other ranks' lines may lie between them. */
    private static final int REACH = 1 << 10;

    static FaultPrelude of(RuleContext context, ReportedFailure failure) {
        Trace trace = context.trace;
        List<Integer> listed = new ArrayList<>();
        for (int event = failure.event() - 1; event >= Math.max(0, failure.event() - REACH); event--) {
            if (trace.laneOf(event).rank() != failure.rank().number) {
                continue;
            }
            if (context.events.kind(event) != EventKind.NOTE) {
                break;
            } else if (trace.factOf(event) instanceof Fact.ListedKernel) {
                listed.addFirst(event);
            }
        }
        int xnack = !trace.facts().contains(Fact.Remark.NO_XNACK)
                ? Events.NONE
                : IntStream.range(0, failure.event())
                        .filter(event -> trace.factOf(event) == Fact.Remark.NO_XNACK)
                        .findFirst()
                        .orElse(Events.NONE);
        return new FaultPrelude(trace, listed, xnack);
    }

    List<TracedKernel> kernels() {
        return facts().map(each -> new TracedKernel(KernelName.parse(each.symbol()), null))
                .toList();
    }

    @Nullable
    TracedKernel onlyKernel() {
        return listed.size() == 1 && facts().allMatch(Fact.ListedKernel::isOnly)
                ? kernels().getFirst()
                : null;
    }

    private Stream<Fact.ListedKernel> facts() {
        return listed.stream().map(event -> (Fact.ListedKernel) Objects.requireNonNull(trace.factOf(event)));
    }

    void cite(Draft draft) {
        draft.cite("The warning", xnack);
        listed.forEach(event -> draft.cite("Listed", event));
    }
}
