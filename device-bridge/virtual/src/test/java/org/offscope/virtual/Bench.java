package org.offscope.virtual;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.offscope.image.MalformedImageException;
import org.offscope.virtual.Launch.Extent;

/**
 * A kernel made of a few statements. Each thread's {@code %d} is kept as its result, and {@code %out} points to them. {@code %t} is
 * the thread's number in its block, and {@code %g} in the grid.
 */
final class Bench {
    final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    final Memory memory = new Memory();
    final Launch launch;
    final KernelRun run;
    private final int count;
    private final long results;
    private final long inputs;

    Bench(String declarations, String statements, int threads) throws MalformedImageException {
        this(declarations, statements, 1, threads);
    }

    Bench(String declarations, String statements, int blocks, int threads) throws MalformedImageException {
        String text = """
                .version 8.8
                .target sm_100
                .address_size 64
                %s
                .visible .entry k(.param .u64 results, .param .u64 inputs) {
                .reg .b64 %%d, %%a, %%b, %%c, %%in, %%out, %%at; .reg .b32 %%t, %%g; .reg .pred %%p, %%q;
                ld.param.u64 %%out, [results]; ld.param.u64 %%in, [inputs];
                mov.u32 %%t, %%tid.x; mad.lo.u32 %%g, %%ctaid.x, %%ntid.x, %%t;
                %s;
                mad.wide.u32 %%at, %%g, 8, %%out; st.u64 [%%at], %%d; ret;
                }""".formatted(declarations, statements);
        count = blocks * threads;
        results = memory.allocate(8L * count);
        inputs = memory.allocate(24L * count);
        Kernel kernel = Program.load(memory, text.getBytes(UTF_8)).kernel("k").orElseThrow();
        launch = new Launch(
                kernel, new Extent(blocks, 1, 1), new Extent(threads, 1, 1), 0, MemorySegment.ofArray(new long[] {
                    results, inputs
                }));
        run = new KernelRun(launch, printed::writeBytes);
    }

    /** Each thread starts with its three inputs in {@code %a}, {@code %b} and {@code %c}. */
    static long[] apply(String statements, long[][] inputs) throws MalformedImageException {
        Bench bench = new Bench(
                "",
                "mad.wide.u32 %at, %g, 24, %in; ld.u64 %a, [%at]; ld.u64 %b, [%at+8]; ld.u64 %c, [%at+16]; "
                        + statements,
                inputs.length);
        try (Memory memory = bench.memory) {
            memory.view(bench.inputs, 24L * inputs.length, true)
                    .copyFrom(MemorySegment.ofArray(
                            Stream.of(inputs).flatMapToLong(LongStream::of).toArray()));
            return bench.results();
        }
    }

    long[] results() {
        if (run.advance(1L << 30) != KernelRun.Progress.ENDED) {
            throw new AssertionError(run.fault().toString());
        }
        return resultsIn(memory);
    }

    long[] resultsIn(Memory device) {
        return device.view(results, 8L * count, false).toArray(JAVA_LONG);
    }

    Fault fault() {
        run.advance(1L << 30);
        return run.fault().orElseThrow();
    }
}
