package org.offscope.virtual.exec;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Launch.Extent;
import org.offscope.virtual.Place;
import org.offscope.virtual.Region;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;
import org.offscope.virtual.source.SourceLine;

/** The core under a front end that is not PTX. */
class WaveTest {
    private static final class Listing extends Code {
        private final int lanes;

        Listing(int lanes, Operation[] operations, Effect[] effects, int[][] successors) {
            super(operations, effects, successors);
            this.lanes = lanes;
        }

        @Override
        public Flow flowAt(int index) {
            return new Flow(Flow.Kind.COMPUTE, new int[0], new int[0]);
        }

        @Override
        public int[] parameterSlots() {
            return new int[0];
        }

        @Override
        public int[] resultSlots() {
            return new int[0];
        }

        @Override
        public int depotOffset() {
            return 0;
        }

        @Override
        public Unset unset() {
            return new Unset(0, 0);
        }

        @Override
        public FrameUses frameUses() {
            throw new UnsupportedOperationException("no checker runs here");
        }

        @Override
        public boolean isKernel() {
            return true;
        }

        @Override
        public long value(Wave wave, Frame frame, int slot, int lane) {
            return wave.registers[slot][lane];
        }

        @Override
        public long lanesWhere(Frame frame, int slot) {
            throw new UnsupportedOperationException("it has no predicates");
        }

        @Override
        public boolean hasConstant(long bits, int bytes) {
            return false;
        }

        @Override
        public String symbol() {
            return "k";
        }

        @Override
        public @Nullable SourceLine sourceAt(int index) {
            return null;
        }

        @Override
        public Place placeAt(int index) {
            return new Place("k", "", index, null, false);
        }

        @Override
        public List<KernelState.Value> registers(Frame frame, int lane) {
            return List.of();
        }

        @Override
        protected long[][] registersFor(Wave wave, long[][] before) {
            return new long[2][lanes];
        }

        @Override
        protected int localBytes() {
            return 0;
        }

        @Override
        protected int localAlignment() {
            return 8;
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void lanesDivergeAndRejoin(int lanes) {
        try (AddressSpace memory = new AddressSpace()) {
            Allocation out = Objects.requireNonNull(memory.allocate(Region.Kind.BUFFER, "", 8 * 128));
            // Odd lanes count who is with them; then all add who is with them, and store the sum.
            Operation[] operations = {
                wave -> wave.branch(0x5555555555555555L, 2),
                wave -> Lanes.map(wave, 0, 0, _ -> Long.bitCount(wave.mask)),
                wave -> Lanes.map(wave, 0, 0, x -> x + 100L * Long.bitCount(wave.mask)),
                wave -> wave.await(0, Barriers.EVERYONE, 0, Meeting.NOTHING),
                wave -> Accesses.store(wave, wave.registers[1], out.address, 8, wave.registers[0]),
                Wave::exit
            };
            Effect[] effects = {
                Effect.CONTROL, Effect.REGISTERS, Effect.REGISTERS, Effect.VISIBLE, Effect.ACCESS, Effect.VISIBLE
            };
            Code code = new Listing(lanes, operations, effects, new int[][] {{1, 2}, {2}, {3}, {4}, {5}, {}});
            Grid grid = new Grid(
                    code,
                    new Extent(1, 1, 1),
                    new Extent(128, 1, 1),
                    lanes,
                    0,
                    0,
                    wave -> Lanes.forEach(wave, i -> wave.registers[1][i] = 8L * wave.thread(i)),
                    memory,
                    0,
                    Grid.Pace.STRANDS);

            assertThat(new Scheduler(grid, 1, null, null, null).advance(10_000, null))
                    .isEqualTo(Scheduler.Outcome.ENDED);
            assertThat(out.contents().toArray(JAVA_LONG))
                    .containsExactly(LongStream.range(0, 128)
                            .map(thread -> 100L * lanes + thread % 2 * lanes / 2)
                            .toArray());
        }
    }
}
