package org.offscope.app.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.input.Input;
import org.offscope.trace.input.TraceLoader;
import picocli.CommandLine.Parameters;

/** The logs and recordings that a command line names. */
public final class TraceFiles {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Logs and recordings, plain, gzip or zstd, one for each rank; - is standard input.")
    List<Path> files = new ArrayList<>();

    /** As they were given. */
    public List<Path> paths() {
        return List.copyOf(files);
    }

    /** One trace of all the files; {@code -} is standard input. */
    public static Trace load(List<Path> files, Streams streams) throws IOException {
        TraceBuilder builder = new TraceBuilder();
        TraceLoader.load(Input.ofAll(files, streams.in()), builder, Progress.NONE);
        return builder.trace();
    }
}
