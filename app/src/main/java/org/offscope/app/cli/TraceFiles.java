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

/** The files that a command line names. */
public final class TraceFiles {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description =
                    "Logs, recordings, profiles and binaries, plain or compressed, a log for each rank; - is standard input.")
    List<Path> files = new ArrayList<>();

    /** As they were given. */
    public List<Path> paths() {
        return List.copyOf(files);
    }

    /** One trace of all the files; {@code -} is standard input. */
    public static Trace load(List<Path> files, Streams streams) throws IOException {
        return load(Input.ofAll(files, streams.in()), new TraceBuilder());
    }

    /** One trace of the inputs that are no binaries. */
    public static Trace load(List<Input> inputs, TraceBuilder builder) throws IOException {
        TraceLoader.load(
                inputs.stream()
                        .filter(input -> input.kind() != Input.Kind.BINARY)
                        .toList(),
                builder,
                Progress.NONE);
        if (inputs.stream().allMatch(input -> input.kind() == Input.Kind.BINARY)) {
            builder.notice(
                    inputs.getFirst().name()
                            + " is a binary and holds no run; add a log or a recording, or use 'offscope inspect' for its kernels.");
        }
        return builder.trace();
    }
}
