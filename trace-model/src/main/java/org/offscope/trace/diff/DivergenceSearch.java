package org.offscope.trace.diff;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.report.EvidenceText;

/** Walks two runs in step, rank by rank, over the launches, copies and failures that both tell. */
final class DivergenceSearch {
    private final Trace a;
    private final Trace b;
    private final Map<Integer, Integer> kernelInB;
    private final boolean launches;
    private final boolean kernels;
    private final boolean copies;

    /** {@code kernelInB} gives B's id for each kernel of A that has a partner. */
    DivergenceSearch(Trace a, Trace b, Map<Integer, Integer> kernelInB) {
        this.a = a;
        this.b = b;
        this.kernelInB = kernelInB;
        launches = a.tells(Aspect.LAUNCHES) && b.tells(Aspect.LAUNCHES);
        kernels = Diff.kernelsCompare(a, b);
        copies = a.tells(Aspect.COPIES) && b.tells(Aspect.COPIES);
    }

    Optional<Divergence> first(Progress progress) {
        List<Integer> ranksA = ranks(a);
        List<Integer> ranksB = ranks(b);
        return IntStream.range(0, Math.min(ranksA.size(), ranksB.size()))
                .mapToObj(i -> first(ranksA.get(i), ranksB.get(i), progress))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static List<Integer> ranks(Trace trace) {
        List<Integer> ranks =
                trace.lanes().stream().map(Lane::rank).distinct().sorted().toList();
        return ranks.isEmpty() ? List.of(Lane.UNKNOWN) : ranks;
    }

    private Optional<Divergence> first(int rankA, int rankB, Progress progress) {
        int inA = next(a, rankA, 0);
        int inB = next(b, rankB, 0);
        long common = 0;
        while (inA != Events.NONE && inB != Events.NONE && same(inA, inB)) {
            progress.reportSometimes(common++, 0);
            inA = next(a, rankA, inA + 1);
            inB = next(b, rankB, inB + 1);
        }
        boolean bothEnded = inA == Events.NONE && inB == Events.NONE;
        return bothEnded ? Optional.empty() : Optional.of(new Divergence(common, side(a, inA), side(b, inB)));
    }

    private int next(Trace trace, int rank, int from) {
        for (int event = from; event < trace.events().size(); event++) {
            boolean counts = switch (trace.events().kind(event)) {
                case LAUNCH, FALLBACK -> launches;
                case COPY_TO_DEVICE, COPY_FROM_DEVICE, COPY_ON_DEVICE -> copies;
                case ERROR, ASSERTION -> true;
                default -> false;
            };
            if (counts && trace.laneOf(event).rank() == rank) {
                return event;
            }
        }
        return Events.NONE;
    }

    private boolean same(int inA, int inB) {
        EventKind kind = a.events().kind(inA);
        if (kind != b.events().kind(inB)) {
            return false;
        } else if (kind == EventKind.LAUNCH) {
            Integer partner = kernelInB.get(a.events().id(Column.KERNEL, inA));
            boolean sameKernel = partner != null && partner == b.events().id(Column.KERNEL, inB);
            return (sameKernel || !kernels) && agree(Column.BLOCKS, inA, inB) && agree(Column.THREADS, inA, inB);
        }
        String nameA = Buffer.nameAt(a, inA);
        String nameB = Buffer.nameAt(b, inB);
        boolean sameVariable =
                nameA == null || nameB == null || RunItems.baseName(nameA).equals(RunItems.baseName(nameB));
        return !kind.isCopy() || (sameVariable && agree(Column.BYTES, inA, inB));
    }

    private boolean agree(Column column, int inA, int inB) {
        long one = a.events().get(column, inA);
        long other = b.events().get(column, inB);
        return one == other || one == Events.ABSENT || other == Events.ABSENT;
    }

    private static Divergence.Side side(Trace trace, int event) {
        if (event == Events.NONE) {
            return new Divergence.Side(event, "Nothing more");
        }
        long blocks = trace.events().get(Column.BLOCKS, event);
        long threads = trace.events().get(Column.THREADS, event);
        long bytes = trace.events().get(Column.BYTES, event);
        String grid =
                blocks == Events.ABSENT || threads == Events.ABSENT ? "" : " (grid " + blocks + " x " + threads + ")";
        String exact =
                trace.events().kind(event).isCopy() && bytes >= 1024 ? " (" + Units.count(bytes) + " bytes)" : "";
        return new Divergence.Side(event, new EvidenceText(trace).describe(event) + grid + exact);
    }
}
