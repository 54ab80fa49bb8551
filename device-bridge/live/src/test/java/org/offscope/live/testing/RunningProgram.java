package org.offscope.live.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.offscope.live.attach.Attacher;

/** {@code fixtures/programs/attach_target.c}, started without Offscope and waiting with its data mapped. */
public final class RunningProgram implements AutoCloseable {
    private static Boolean ptraceAllowed;
    private static String obstacle;

    private final Process process;

    private RunningProgram(Path program, int threads, Map<String, String> environment) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(program.toString(), Integer.toString(threads));
        builder.environment().putAll(environment);
        process = builder.redirectErrorStream(true).start();
        assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("ready");
    }

    /** Skips the test where ptrace is not allowed. */
    public static synchronized void assumePtrace() throws IOException, InterruptedException {
        if (ptraceAllowed == null) {
            Optional<String> found = Attacher.obstacle();
            ptraceAllowed = found.isEmpty();
            obstacle = found.orElse("");
        }
        assumeTrue(ptraceAllowed, "no late attach on this machine: " + obstacle);
    }

    /** With no agent in it, which skips the test where ptrace is not allowed. */
    public static RunningProgram plain(Toolchain toolchain, int threads) throws IOException, InterruptedException {
        return plain(toolchain, toolchain.program("attach_target"), threads);
    }

    /** The same for a copy of the program. */
    public static RunningProgram plain(Toolchain toolchain, Path copy, int threads)
            throws IOException, InterruptedException {
        assumePtrace();
        return new RunningProgram(copy, threads, toolchain.environment());
    }

    /** Recording by itself, as on a compute node. */
    public static RunningProgram underAgent(Path recording) throws IOException {
        Map<String, String> environment = Toolchain.newest().environmentWithAgent(recording.toString());
        return new RunningProgram(Toolchain.newest().program("attach_target"), 1, environment);
    }

    public long pid() {
        return process.pid();
    }

    /** Lets it begin to launch. */
    public void go() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
    }

    /** Tells it to end, and returns its last line. */
    public String finish() throws IOException, InterruptedException {
        process.getOutputStream().close();
        assertThat(process.waitFor(60, TimeUnit.SECONDS)).as("the program ends").isTrue();
        assertThat(process.exitValue()).isZero();
        return process.inputReader(UTF_8).readLine();
    }

    /** Tells it to end, and checks that it noticed nothing. */
    public void finishUnharmed() throws IOException, InterruptedException {
        assertThat(finish()).isEqualTo("wrong=0 lost_signals=0");
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
