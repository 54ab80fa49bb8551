package org.offscope.virtual.check;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.Flow;

/** An optimiser may load a variable ahead of the condition under which the source reads it. Such a load is no race of the program's. */
final class Speculation {
    private static final Set<Flow.Kind> PASSING_ON =
            EnumSet.of(Flow.Kind.COPY, Flow.Kind.COMPUTE, Flow.Kind.ASSEMBLE, Flow.Kind.BOTH, Flow.Kind.EITHER);

    private Speculation() {}

    /** Whether a function can end after a load without having put its value to any use. */
    static boolean mayGoUnused(Code code, int load) {
        BitSet derived = derivedFrom(code, load);
        BitSet seen = new BitSet();
        Deque<Integer> open = new ArrayDeque<>(List.of(load));
        while (!open.isEmpty()) {
            int[] successors = code.successors(open.pop());
            if (successors.length == 0) {
                return true;
            }
            for (int next : successors) {
                if (!seen.get(next) && !uses(code.flowAt(next), derived)) {
                    seen.set(next);
                    open.push(next);
                }
            }
        }
        return false;
    }

    /** The registers that can hold the value, or something made from it. A choice between values need not take it. */
    private static BitSet derivedFrom(Code code, int load) {
        BitSet derived = new BitSet();
        IntStream.of(code.flowAt(load).targets).forEach(derived::set);
        for (int known = 0; known < derived.cardinality(); ) {
            known = derived.cardinality();
            for (int at = 0; at < code.length(); at++) {
                Flow flow = code.flowAt(at);
                if (flow.kind == Flow.Kind.SELECT
                        ? has(derived, flow.sources[2])
                        : PASSING_ON.contains(flow.kind) && hasAny(derived, flow.sources)) {
                    IntStream.of(flow.targets).forEach(derived::set);
                }
            }
        }
        return derived;
    }

    private static boolean uses(Flow flow, BitSet derived) {
        return has(derived, flow.guard)
                || (flow.guard < 0
                        && (has(derived, flow.address)
                                || (!PASSING_ON.contains(flow.kind)
                                        && flow.kind != Flow.Kind.SELECT
                                        && hasAny(derived, flow.sources))));
    }

    private static boolean has(BitSet slots, int slot) {
        return slot >= 0 && slots.get(slot);
    }

    private static boolean hasAny(BitSet slots, int[] wanted) {
        return IntStream.of(wanted).anyMatch(slot -> has(slots, slot));
    }
}
