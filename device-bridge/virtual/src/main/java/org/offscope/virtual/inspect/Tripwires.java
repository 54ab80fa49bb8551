package org.offscope.virtual.inspect;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.Interruption;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.source.SourceLine;

/** Puts breakpoints into a block's copy of a function's operations. Code without any runs at its full speed. */
public final class Tripwires implements BiConsumer<Code, Operation[]> {
    /** {@code condition} is null for none. */
    public record Breakpoint(
            Predicate<String> functions,
            Predicate<SourceLine> lines,
            @Nullable Condition condition) {}

    /** The run's side. Any worker may call it. */
    public interface Listener {
        /** The active lanes that a breakpoint may stop now. */
        long stoppable(Wave wave);

        /** All earlier blocks have ended. {@code failure} is why the condition could not be evaluated, or null. */
        void tripped(Wave wave, int lane, boolean isConditional, @Nullable IOException failure);
    }

    private final SourceMap image;
    private final List<Breakpoint> breakpoints;
    private final Listener listener;

    public Tripwires(SourceMap image, List<Breakpoint> breakpoints, Listener listener) {
        this.image = image;
        this.breakpoints = breakpoints;
        this.listener = listener;
    }

    @Override
    public void accept(Code code, Operation[] operations) {
        Map<Integer, List<Site>> sites = new HashMap<>();
        for (Breakpoint each : breakpoints) {
            BitSet places = placesOf(each, code);
            Set<Optional<SourceLine>> answered = new HashSet<>();
            places.stream()
                    .forEach(index -> sites.computeIfAbsent(index, _ -> new ArrayList<>())
                            .add(new Site(each.condition, code, places, index, answered)));
        }
        sites.forEach((index, here) -> operations[index] = before(operations[index], here.toArray(Site[]::new)));
    }

    private BitSet placesOf(Breakpoint breakpoint, Code code) {
        Map<SourceLine, Boolean> wanted = new HashMap<>();
        BitSet places = new BitSet();
        for (int i = 0; i < code.length(); i++) {
            SourceLine line = code.sourceAt(i);
            places.set(i, line != null && wanted.computeIfAbsent(line, breakpoint.lines::test));
        }
        boolean atEntry =
                (breakpoint.condition != null || !code.isKernel()) && breakpoint.functions.test(code.symbol());
        if (atEntry || !places.isEmpty()) {
            int entry = image.of(code).entry();
            atEntry |= !places.get(0, entry).isEmpty()
                    && (breakpoint.condition == null || !image.of(code).isOutlined());
            if (breakpoint.condition == null) {
                places.and(LineStarts.all(code, entry));
            } else {
                places = LineStarts.forConditions(image, code, places);
            }
            places.set(entry, atEntry || places.get(entry));
        }
        return places;
    }

    private Operation before(Operation original, Site[] sites) {
        return wave -> {
            long lanes = wave.isExcused ? 0 : listener.stoppable(wave);
            wave.isExcused = false;
            for (; lanes != 0; lanes &= lanes - 1) {
                for (Site site : sites) {
                    site.check(wave, Long.numberOfTrailingZeros(lanes));
                }
            }
            original.execute(wave);
        };
    }

    /** One breakpoint at one instruction of one block's worker. */
    private final class Site {
        private final @Nullable Condition condition;
        private @Nullable StackFrame frame;
        private Condition.@Nullable Test test;

        /** Whether its line is asked about again, as a loop on one line is once its index is set. */
        private final boolean hasLater;

        /** The lines of this function on which the condition has had a value. */
        private final Set<Optional<SourceLine>> answered;

        private final Optional<SourceLine> line;

        Site(@Nullable Condition condition, Code code, BitSet places, int index, Set<Optional<SourceLine>> answered) {
            this.condition = condition;
            this.answered = answered;
            line = Optional.ofNullable(code.placeAt(index).source());
            hasLater = places.stream()
                    .anyMatch(other -> other > index
                            && Optional.ofNullable(code.placeAt(other).source()).equals(line));
        }

        void check(Wave wave, int lane) {
            IOException failure = null;
            try {
                if (condition != null && !holds(condition, wave, lane)) {
                    return;
                }
            } catch (IOException cause) {
                if (cause instanceof Condition.OutOfScope && (hasLater || answered.contains(line))) {
                    test = () -> false;
                    return;
                }
                failure = cause;
            }
            wave.block.awaitEarlierBlocks();
            listener.tripped(wave, lane, condition != null, failure);
            throw Interruption.stop();
        }

        private boolean holds(Condition wanted, Wave wave, int lane) throws IOException {
            if (frame == null || test == null) {
                frame = StackFrame.stack(image, wave, lane, wave.frame(), wave.pc() - 1, false)
                        .getFirst();
                test = wanted.at(frame);
                answered.add(line);
            }
            frame.moveTo(wave, lane);
            return test.holds();
        }
    }
}
