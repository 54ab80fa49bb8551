package org.offscope.virtual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.LongStream;
import org.offscope.image.MalformedImageException;
import org.offscope.virtual.Launch.Extent;

/** A kernel made of a few statements. Each thread's {@code %d} is kept as its result, and {@code %out} points to them. */
final class Bench {
    final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    final Memory memory = new Memory();
    final Launch launch;
    final KernelRun run;
    private final int threads;
    private final long results;

    Bench(String declarations, String statements, int threads) throws MalformedImageException {
        String text = """
                .version 7.8
                .target sm_80
                .address_size 64
                %s
                .visible .entry k(.param .u64 results) {
                  .reg .b64 %%d, %%a, %%b, %%out, %%at; .reg .b32 %%t; .reg .pred %%p, %%q;
                  ld.param.u64 %%out, [results]; mov.u32 %%t, %%tid.x;
                  %s;
                  mad.wide.u32 %%at, %%t, 8, %%out; st.u64 [%%at], %%d; ret;
                }""".formatted(declarations, statements);
        this.threads = threads;
        results = memory.allocate(8L * threads);
        Kernel kernel = Program.load(memory, text.getBytes(UTF_8)).kernel("k").orElseThrow();
        launch = new Launch(
                kernel, new Extent(1, 1, 1), new Extent(threads, 1, 1), 0, MemorySegment.ofArray(new long[] {results}));
        run = new KernelRun(launch, printed::writeBytes);
    }

    long[] results() {
        if (run.advance(10_000_000) != KernelRun.Progress.ENDED) {
            throw new AssertionError(run.fault().toString());
        }
        return resultsIn(memory);
    }

    long[] resultsIn(Memory device) {
        return LongStream.range(0, threads)
                .map(i -> device.view(results + 8 * i, 8, false).get(ValueLayout.JAVA_LONG, 0))
                .toArray();
    }

    Fault fault() {
        run.advance(10_000_000);
        return run.fault().orElseThrow();
    }
}
