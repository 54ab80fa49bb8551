package org.offscope.virtual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.image.MalformedImageException;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;

class KernelRunTest {
    /** Its result depends on the order of all turns. */
    private static final String RACE = ".shared .u64 s; again: ld.shared.u64 %d, [s]; mad.lo.u64 %d, %d, 3, %t;"
            + " st.shared.u64 [s], %d; add.u32 %a, %a, 1; setp.lt.u32 %p, %a, %t; @%p bra again";

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            ld.u8 %d, [%out+512] => OUT_OF_BOUNDS => read
            st.u8 [%out+-1], 0 => OUT_OF_BOUNDS => write
            ld.u32 %d, [%out+2] => MISALIGNED => read
            ld.u32 %d, [%a+8] => NULL_POINTER => read
            call (%a), malloc, (8); call free, (%a); st.u8 [%a], 1 => RELEASED => write
            setp.lt.u32 %p, %t, 32; @%p bar.sync 1; @!%p bar.sync 2 => DEADLOCK => 32 from thread 32 wait at barrier 2
            tex.1d.v4.s32.s32 {%a, %a, %a, %a}, [%b, {%t}] => UNSUPPORTED => tex.1d.v4.s32.s32
            add.novel.s32 %d, 1, 1 => UNSUPPORTED => add.novel.s32
            add.s32 %d, 1, 2, 3 => UNSUPPORTED => the operands of
            add.s32 %d, 1 => UNSUPPORTED => the operands of
            min.f64 %d, 1.0, 2.0, 3.0 => UNSUPPORTED => the operands of
            add.ftz.s32 %d, 1, 2 => UNSUPPORTED => add.ftz.s32
            cvt.s32.f32 %d, 1.0 => UNSUPPORTED => cvt.s32.f32
            ld.v2.u64 {%a, %b}, [%out+8] => MISALIGNED => read
            call elsewhere => UNSUPPORTED => elsewhere is not in the image's PTX
            """)
    void aFaultNamesItsCause(String statements, Fault.Kind kind, String detail) throws IOException {
        Fault fault = new Bench("", statements, 64).fault();

        assertThat(fault.kind()).isEqualTo(kind);
        assertThat(fault.detail()).contains(detail);
    }

    @Property(seed = "1", tries = 20)
    void neitherSlicesNorStepsChangeARace(
            @ForAll @IntRange(min = 1, max = 99) int budget, @ForAll @IntRange(max = 39) int thread)
            throws IOException {
        Bench interrupted = new Bench("", RACE, 40);
        interrupted.run.stops().choose(new ThreadId(0, thread));
        for (int i = 0; i < 8; i++) {
            interrupted.run.stops().setStep(i % 2 == 0 ? Stops.Step.INSTRUCTION : null);
            interrupted.run.advance(budget);
        }

        assertThat(interrupted.results()).isEqualTo(new Bench("", RACE, 40).results());
    }

    @Test
    void aSavedLaunchRunsOnAnotherDeviceFromTheSameMemory() throws IOException {
        Bench bench = new Bench(".global .u64 g = 5;", "atom.add.u64 %d, [g], 1", 2);
        assertThat(bench.results()).containsExactly(5, 6);

        Launch again = SavedLaunch.restore(
                SavedLaunch.saveImage(bench.launch.kernel().program()), SavedLaunch.save(bench.launch));
        new KernelRun(again, _ -> {}).advance(1000);

        assertThat(bench.resultsIn(again.kernel().program().memory())).containsExactly(7, 8);
    }

    @Property(seed = "1", tries = 200)
    void damagedPtxLoadsOrIsRefused(
            @ForAll @IntRange(max = 999) int position, @ForAll @IntRange(min = 32, max = 126) int character)
            throws IOException {
        byte[] text = new Bench(".global .u64 g[2] = {1, generic(g)+8};", RACE, 1)
                .launch
                .kernel()
                .program()
                .image;
        text[position % text.length] = (byte) character;

        Throwable failure = catchThrowable(() -> Program.load(new Memory(), text));

        assertThat(failure == null || failure instanceof MalformedImageException)
                .as(new String(text, UTF_8))
                .isTrue();
    }

    /** Long enough for the other cores to join in. */
    private static final String BUSY = "busy: add.u32 %a, %a, 1; setp.lt.u32 %p, %a, 300; @%p bra busy; ";

    private static final String RECURSION =
            ".func f(.param .u32 n) { .reg .u32 %n; .reg .pred %z; .local .b8 frame[100]; st.local.u8 [frame], 0; ld.param.u32 %n, [n];"
                    + " setp.eq.u32 %z, %n, 0; @%z ret; sub.u32 %n, %n, 1; call f, (%n); ret; }";

    @ParameterizedTest
    @ValueSource(strings = {"atom.cas.b32 %a, [lock], 0, 1", "atom.exch.b32 %a, [lock], 1"})
    void theLanesOfAWarpGetPastALock(String acquire) throws IOException {
        Bench bench = new Bench(
                ".global .u32 lock; .global .u64 count;",
                "spin: " + acquire
                        + "; setp.ne.u32 %p, %a, 0; @%p bra spin; ld.u64 %d, [count]; add.u64 %a, %d, 1; st.u64 [count], %a; st.volatile.u32 [lock], 0",
                3,
                64);

        assertThat(bench.results())
                .containsExactlyInAnyOrder(LongStream.range(0, 192).toArray());
    }

    @Test
    void blocksOnManyCoresTakeTheirTicketsAndPrintInOrder() throws IOException {
        Bench bench = new Bench(
                ".global .u64 next; .global .b8 f[4] = {37, 100, 32};",
                BUSY
                        + "atom.add.u64 %d, [next], 1; setp.eq.u32 %p, %t, 0; @%p st.u32 [%in], %ctaid.x; @%p call vprintf, (f, %in)",
                200,
                32);
        bench.run.useCores(4);

        assertThat(bench.results()).containsExactly(LongStream.range(0, 6400).toArray());
        assertThat(bench.printed.toString(UTF_8))
                .isEqualTo(
                        IntStream.range(0, 200).mapToObj(block -> block + " ").collect(Collectors.joining()));
    }

    @Test
    void theEarliestBlocksFaultCountsHoweverLateItComes() throws IOException {
        Bench bench = new Bench(
                "",
                BUSY
                        + "setp.gt.u32 %p, %ctaid.x, 100; @%p trap; setp.lt.u32 %p, %ctaid.x, 100; @%p exit; slow: add.u32 %a, %a, 1; setp.lt.u32 %p, %a, 200000; @%p bra slow; ld.u32 %d, [%b]",
                200,
                32);
        bench.run.useCores(4);

        assertThat(bench.fault())
                .returns(Fault.Kind.NULL_POINTER, Fault::kind)
                .returns(new ThreadId(100, 0), Fault::thread);
    }

    @ParameterizedTest
    @CsvSource({"5, 1024, false", "20, 1024, true", "20, 4096, false"})
    void recursionPastTheStackLimitRunsOnWithAHazard(int depth, int limit, boolean hazard) throws IOException {
        Bench bench = new Bench(RECURSION, "call f, (" + depth + "); mov.u64 %d, 7", 1);
        bench.memory.setStackLimit(limit);

        assertThat(bench.results()).containsExactly(7);
        assertThat(bench.run.hazards())
                .extracting(Fault::kind)
                .isEqualTo(hazard ? List.of(Fault.Kind.STACK_OVERFLOW) : List.of());
    }

    @Test
    void soDoesAReadOfAnotherThreadsLocalMemory() throws IOException {
        Bench bench = new Bench(
                ".shared .u64 s;",
                ".local .u64 l; st.local.u64 [l], %t; cvta.local.u64 %a, l; setp.eq.u32 %p, %t, 1; @%p st.shared.u64 [s], %a; bar.sync 0; ld.shared.u64 %a, [s]; ld.u64 %d, [%a]",
                2);

        assertThat(bench.results()).containsExactly(1, 1);
        assertThat(bench.run.hazards())
                .extracting(Fault::detail)
                .containsExactly("a read of 8 bytes in the local memory of thread 1");
    }

    @Test
    void aRegionCanLieAtAnyAddressAndKeepsItsBounds() throws IOException {
        Bench bench = new Bench("", "mov.u64 %a, 0x7f0012345670; st.u64 [%a], 9; ld.u64 %d, [%a+16]", 1);
        assertThat(bench.memory.allocateAt(0x7f0012345670L, 16)).isTrue();
        assertThat(bench.memory.allocateAt(0x7f0012345678L, 16)).isFalse();

        assertThat(bench.fault().kind()).isEqualTo(Fault.Kind.OUT_OF_BOUNDS);
        assertThat(bench.memory.read(0x7f0012345670L, 2)).containsExactly(9, 0);
    }

    @Test
    void anAllocationMayExceedTwoGibibytes() throws IOException {
        long bytes = (2L << 30) + 8;
        assumeTrue(Runtime.getRuntime().maxMemory() > bytes + (1 << 24), "the machine has too little memory");
        Bench bench = new Bench(
                "",
                "mov.u64 %a, 0x100000000; st.u64 [%a+0x80000000], 5; ld.u64 %d, [%a+0x80000000]; ld.u64 %b, [%a]; add.u64 %d, %d, %b",
                1);
        try (Memory memory = bench.memory) {
            assertThat(memory.allocateAt(1L << 32, bytes)).isTrue();

            assertThat(bench.results()).containsExactly(5);
        }
    }

    @Test
    void anObserverHearsEachAccessWithItsThreadsAndInstruction() throws IOException {
        Bench bench = new Bench(
                ".shared .u32 s;",
                "setp.eq.u32 %p, %t, 33; @%p red.shared.add.u32 [s], 1; @%p membar.gl; bar.sync 2; @%p ld.shared.u16 %d, [s+2]; exit",
                34);
        List<String> heard = new ArrayList<>();
        bench.run.observe(new Observer() {
            @Override
            public void accessed(
                    Wave wave, Access access, @Nullable Allocation in, long[] addresses, long offset, int bytes) {
                heard.add("%s of %d at %d by %d: %s"
                        .formatted(
                                access,
                                bytes,
                                addresses[wave.firstLane()] + offset - AddressSpace.SHARED,
                                wave.thread(wave.firstLane()),
                                wave.frame().code.placeAt(wave.pc() - 1).instruction()));
            }

            @Override
            public void fenced(Wave wave, boolean wholeDevice) {
                heard.add("fence " + wholeDevice);
            }

            @Override
            public void passedBarrier(Block block, int barrier, long waves) {
                heard.add("barrier " + barrier + " of waves " + waves);
            }
        });

        bench.results();

        assertThat(heard)
                .containsExactly(
                        "ATOMIC of 4 at 0 by 33: @%p red.shared.add.u32 [s], 1",
                        "fence true", "barrier 2 of waves 3", "LOAD of 2 at 2 by 33: @%p ld.shared.u16 %d, [s+2]");
    }

    /** Loops and branches on a value that the threads race for, with nothing to keep the warps together. */
    @Property(seed = "2", tries = 30)
    void watchingChangesNoRaceInDivergentCode(
            @ForAll @IntRange(min = 1, max = 100) int threads, @ForAll @IntRange(max = 600) int delay)
            throws IOException {
        String race =
                ".shared .u64 s; again: ld.shared.u64 %d, [s]; mad.lo.u64 %d, %d, 3, %t; and.b32 %b, %d, 2; setp.eq.u32 %q, %b, 0; @%q bra skip; mov.u32 %b, 0;"
                        + " wait: add.u32 %b, %b, 1; setp.lt.u32 %q, %b, " + delay
                        + "; @%q bra wait; st.shared.u64 [s], %d; skip: add.u32 %a, %a, 9; setp.lt.u32 %p, %a, %t; @%p bra again";
        Bench watched = new Bench("", race, threads);
        for (int step = 0; step < 300; step++) {
            watched.run.stops().setStep(Stops.Step.INSTRUCTION);
            watched.run.advance(1L << 30);
        }
        watched.run.stops().setStep(null);

        assertThat(watched.results()).isEqualTo(new Bench("", race, threads).results());
    }

    /** Its steps cross calls, barriers and writes to all kinds of memory, with diverged lanes. */
    @Property(seed = "3", tries = 30)
    void stepsThatAreUndoneLeaveNoTrace(
            @ForAll @IntRange(max = 30) int kept,
            @ForAll @IntRange(min = 1, max = 25) int undone,
            @ForAll @IntRange(min = 5, max = 39) int thread)
            throws IOException {
        String declarations = ".global .u64 g; " + RECURSION;
        String statements = "and.b32 %b, %t, 3; call f, (%b); atom.add.u64 %c, [g], %t; bar.sync 0; " + RACE
                + "; add.u64 %d, %d, %c";
        Bench bench = new Bench(declarations, statements, 40);
        bench.run.stops().choose(new ThreadId(0, thread));
        Deque<List<Object>> before = new ArrayDeque<>();
        for (int i = 0;
                i < kept + undone
                        && bench.run.state().thread(bench.run.stops().chosen()).status() != ThreadStatus.EXITED;
                i++) {
            before.push(List.of(
                    bench.run.instructions(),
                    bench.run.state().threads(),
                    bench.run.state().shared()));
            bench.run.stops().setStep(Stops.Step.INSTRUCTION);
            bench.run.advance(1L << 30);
        }
        bench.run.stops().setStep(null);

        for (int i = 0; i < undone && !before.isEmpty(); i++) {
            bench.run.stepBack();
            assertThat(List.of(
                            bench.run.instructions(),
                            bench.run.state().threads(),
                            bench.run.state().shared()))
                    .isEqualTo(before.pop());
        }
        assertThat(bench.results()).isEqualTo(new Bench(declarations, statements, 40).results());
    }

    @Property(seed = "4", tries = 20)
    void eachLaunchOfASeriesComesBackWithItsOwnMemory(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Bench bench = new Bench("", "ld.u64 %d, [%out]; add.u64 %d, %d, 1", 1);
        List<byte[]> frames = new ArrayList<>();
        LaunchSeries series = new LaunchSeries(bench.memory, (_, frame, _) -> frames.add(frame));
        Map<Long, byte[]> buffers = new HashMap<>();
        List<Map<Long, byte[]>> expected = new ArrayList<>();
        for (int launch = 0; launch < 8; launch++) {
            int size = 1 + random.nextInt(20_000);
            buffers.put(bench.memory.allocate(size), new byte[size]);
            for (long address : List.copyOf(buffers.keySet())) {
                byte[] contents = Objects.requireNonNull(buffers.get(address)).clone();
                int at = random.nextInt(contents.length);
                contents[at] = (byte) random.nextInt();
                bench.memory.write(address + at, new byte[] {contents[at]});
                buffers.put(address, random.nextInt(4) == 0 && bench.memory.release(address) ? null : contents);
            }
            buffers.values().removeIf(Objects::isNull);
            expected.add(Map.copyOf(buffers));
            series.begin(bench.launch);
            series.end(bench.launch);
            new KernelRun(bench.launch, _ -> {}).advance(1000);
        }

        try (Rewinder rewinder = new Rewinder(
                SavedLaunch.saveImage(bench.launch.kernel().program()), MemorySegment.ofArray(frames.getFirst()))) {
            for (int launch = 0; launch < 8; launch++) {
                if (launch > 0) {
                    rewinder.advance(MemorySegment.ofArray(frames.get(launch)));
                }
                for (int again = 0; again < 2; again++) {
                    Launch restored = rewinder.launch();
                    Memory memory = restored.kernel().program().memory();
                    expected.get(launch)
                            .forEach((address, contents) -> assertThat(memory.read(address, contents.length))
                                    .isEqualTo(contents));
                    new KernelRun(restored, _ -> {}).advance(1000);
                    assertThat(bench.resultsIn(memory)).containsExactly(launch + 1);
                }
            }
        }
    }
}
