package org.offscope.live.virtual;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;
import org.offscope.trace.Capture;
import org.offscope.trace.Capture.Kind;
import org.offscope.trace.Capture.Part;
import org.offscope.trace.EventKind;
import org.offscope.trace.Trace;
import org.offscope.virtual.KernelRun;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Memory;

/** Stored captures of the seventh sweep of relax.c, which leaves 14 times its index in each cell. */
class CapturedLaunchTest {
    private static Trace read(String gpu) throws IOException {
        return Replay.read(Toolchain.ROOT.resolve("fixtures/virtual/relax-captured-" + gpu + ".offscope"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_80", "gfx942"})
    void aStoredCaptureAgreesWithItsResult(String gpu) throws IOException {
        Trace trace = read(gpu);
        Replay replay = new Replay(trace, List.copyOf(trace.savedLaunches().keySet()));

        assertThat(replay.run(OutputStream.nullOutputStream())).isTrue();
        assertThat(Traces.names(replay.trace(), EventKind.NOTE))
                .containsExactly(
                        "The replay of launch 7 of sweep:19 agrees with the GPU's result in 5 mapped variables.");
    }

    /** The stand-in's addresses become such as Linux gives a GPU: among the host's, and 2 MiB apart. */
    private static long lowered(long word) {
        return Memory.looksLikeAddress(word)
                ? 0x7f00_0000_0000L + ((word >>> 32 & 0xfff) << 21) + (word & 0xfffff)
                : word;
    }

    private static Part lowered(Part part) throws IOException {
        MemorySegment bytes = switch (part.kind()) {
            case BEFORE, AFTER -> CapturedLaunch.unpack(part);
            default -> MemorySegment.ofArray(part.bytes().toArray(ValueLayout.JAVA_BYTE));
        };
        for (long at = 0; at + Long.BYTES <= bytes.byteSize(); at += Long.BYTES) {
            bytes.set(JAVA_LONG_UNALIGNED, at, lowered(bytes.get(JAVA_LONG_UNALIGNED, at)));
        }
        // A heap or the stacks would not fit between two addresses.
        return new Part(
                part.kind(),
                lowered(part.first()),
                part.kind() == Kind.BLOCK ? Math.min(part.second(), 1 << 20) : lowered(part.second()),
                bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_80", "gfx942"})
    void itRunsAtARealGpusAddresses(String gpu) throws IOException {
        Trace trace = read(gpu);
        int event = trace.savedLaunches().firstKey();
        Capture stored = trace.captureOf(event).orElseThrow();
        List<Part> parts = new ArrayList<>();
        for (Part part : stored.parts()) {
            parts.add(lowered(part));
        }

        Launch launch = CapturedLaunch.restore(new Capture(stored.image(), parts), new LaunchContext(trace, event));

        try (Memory memory = launch.kernel().program().memory();
                KernelRun run = new KernelRun(launch, _ -> {})) {
            assertThat(run.advance(1_000_000)).isEqualTo(KernelRun.Progress.ENDED);
            long heat = parts.stream()
                    .filter(part -> part.kind() == Kind.BLOCK && part.second() == 256 * Double.BYTES)
                    .findFirst()
                    .orElseThrow()
                    .first();
            assertThat(heat >>> 40).isEqualTo(0x7f);
            assertThat(memory.view(heat, 256 * Double.BYTES, false).toArray(JAVA_DOUBLE))
                    .containsExactly(
                            IntStream.range(0, 256).mapToDouble(i -> 14.0 * i).toArray());
        }
    }
}
