package org.offscope.virtual.check;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Follower;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.Wave;

/** Follows bad values through the registers of a frame, for as long as it has any. */
final class TaintedFrame implements Follower {
    /** Hears that a bad value is put to use. */
    @FunctionalInterface
    interface Use {
        void of(Taint taint, Wave wave, Issue.Action action);
    }

    private final Frame frame;
    private final Use use;
    private final Map<Integer, Taint> bySlot = new HashMap<>();

    private TaintedFrame(Frame frame, Use use) {
        this.frame = frame;
        this.use = use;
    }

    static @Nullable Taint get(Frame frame, int slot) {
        return frame.follower instanceof TaintedFrame tainted ? tainted.bySlot.get(slot) : null;
    }

    static void put(Frame frame, int slot, long lanes, @Nullable Taint taint, Use use) {
        if (frame.follower == null && taint != null) {
            frame.follower = new TaintedFrame(frame, use);
        }
        if (frame.follower instanceof TaintedFrame tainted) {
            tainted.bySlot.compute(slot, (_, before) -> Taint.replace(before, lanes, taint));
        }
    }

    @Override
    public void before(Wave wave, int index) {
        if (bySlot.isEmpty()) {
            frame.follower = null;
            return;
        }
        Flow flow = frame.code.flowAt(index);
        long lanes = wave.mask;
        if (flow.guard >= 0) {
            use(flow.guard, wave, lanes, Issue.Action.BRANCH);
            lanes &= frame.code.lanesWhere(frame, flow.guard) ^ flow.negation;
        }
        use(flow.address, wave, lanes, Issue.Action.ADDRESS);
        Taint result = switch (flow.kind) {
            case COPY -> any(flow);
            case COMPUTE -> Taint.compute(any(flow));
            case ASSEMBLE ->
                Taint.within(
                        any(flow),
                        IntStream.of(flow.sources)
                                .mapToLong(slot -> Taint.lanesOf(bySlot.get(slot)))
                                .reduce(-1, (a, b) -> a & b));
            case SELECT -> select(flow);
            case BOTH -> Taint.within(any(flow), undecided(flow, 0));
            case EITHER -> Taint.within(any(flow), undecided(flow, -1));
            case BRANCH, SHARE, ATOMIC -> {
                for (int slot : flow.sources) {
                    Taint shared = bySlot.get(slot);
                    if (flow.kind != Flow.Kind.SHARE || (shared != null && (shared.computed() & lanes) != 0)) {
                        use(
                                slot,
                                wave,
                                lanes,
                                flow.kind == Flow.Kind.BRANCH ? Issue.Action.BRANCH : Issue.Action.RESULT);
                    }
                }
                yield null;
            }
            case RETURN -> {
                giveResults(lanes);
                yield null;
            }
            case LOAD, STORE, CALL -> null;
        };
        for (int slot : flow.targets) {
            put(frame, slot, flow.writesAllLanes ? -1 : lanes, Taint.within(result, lanes), use);
        }
    }

    private void use(int slot, Wave wave, long lanes, Issue.Action action) {
        Taint taint = Taint.within(bySlot.get(slot), lanes);
        if (taint != null) {
            put(frame, slot, lanes, null, use);
            use.of(taint, wave, action);
        }
    }

    private @Nullable Taint any(Flow flow) {
        Taint all = null;
        for (int slot : flow.sources) {
            all = Taint.either(all, bySlot.get(slot));
        }
        return all;
    }

    private @Nullable Taint select(Flow flow) {
        long holds = frame.code.lanesWhere(frame, flow.sources[2]);
        return Taint.either(
                Taint.compute(bySlot.get(flow.sources[2])),
                Taint.either(
                        Taint.within(bySlot.get(flow.sources[0]), holds),
                        Taint.within(bySlot.get(flow.sources[1]), ~holds)));
    }

    /** The lanes in which no sound operand has the value that decides alone. */
    private long undecided(Flow flow, long deciding) {
        long lanes = -1;
        for (int slot : flow.sources) {
            lanes &= Taint.lanesOf(bySlot.get(slot)) | (frame.code.lanesWhere(frame, slot) ^ deciding);
        }
        return lanes;
    }

    private void giveResults(long lanes) {
        Frame caller = frame.caller();
        int[] own = frame.code.resultSlots();
        for (int i = 0; caller != null && i < Math.min(own.length, frame.results.length); i++) {
            put(caller, frame.results[i], lanes, bySlot.get(own[i]), use);
        }
    }
}
