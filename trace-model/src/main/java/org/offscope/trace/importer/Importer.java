package org.offscope.trace.importer;

import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.parser.Kernels;

/**
 * Reads one format into a trace. It may be given several inputs, which then share what it knows, as a job's ranks do. To
 * add a format, implement this and list it in {@link #all}.
 */
public interface Importer extends AutoCloseable {
    /** How much of an input {@link #recognises} sees. */
    int HEAD_BYTES = 1 << 13;

    /** One input that is being read. */
    interface Reading {
        /** Reads what has arrived, and returns whether that was all there will be. */
        boolean advance() throws IOException;
    }

    /**
     * What to read.
     *
     * @param rank for what names no rank itself, or {@code Lane.UNKNOWN}
     * @param follow whether to go on with what a program adds to the file
     * @param progress hears how many of its bytes are read, and may stop the reading by throwing
     */
    record Request(InputBytes bytes, int rank, boolean follow, LongConsumer progress) {
        /** Shows that the reading is alive, and lets it be stopped. */
        void waiting() {
            progress.accept(0);
        }
    }

    /** The importers for one trace, in the order they are asked. The last takes any text. */
    static List<Importer> all(TraceBuilder builder) {
        Kernels kernels = new Kernels(builder);
        return List.of(
                new RecordingImporter(builder),
                GpuProfileImporter.database(builder, kernels),
                GpuProfileImporter.json(builder, kernels),
                new ProfileImporter(builder, kernels),
                GpuProfileImporter.csv(builder, kernels),
                new LogImporter(builder, kernels));
    }

    /** Whether an input that starts with these bytes is of its format. */
    boolean recognises(byte[] head);

    /** Begins to read an input. */
    Reading open(Request request) throws IOException;

    /** Every input has been read. */
    default void finish() {}

    @Override
    default void close() {}
}
