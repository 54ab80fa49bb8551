package org.offscope.live.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A helper process and the lines that it prints. Waiting for it never depends on its good behaviour. */
public final class ChildProcess implements AutoCloseable {
    /** A crash leaves no report and no core file in the user's folder. */
    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+SuppressFatalErrorMessage",
            "-XX:-CreateCoredumpOnCrash",
            "-XX:CompressedClassSpaceSize=32m",
            "-XX:ReservedCodeCacheSize=32m",
            "-Xmx256m");

    private final Process process;
    private final Thread reader;
    private final List<String> lines = new CopyOnWriteArrayList<>();

    /** Starts a command, with {@code environment} added to this process's own. Its errors are discarded. */
    public ChildProcess(List<String> command, Map<String, String> environment) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.DISCARD);
        builder.environment().putAll(environment);
        process = builder.start();
        reader = Thread.ofPlatform().daemon().name("offscope-child").start(this::read);
    }

    /** The command that runs a class which needs nothing but its own module and the JDK. */
    public static List<String> java(Class<?> main, Object... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        // An installed copy is a module of its runtime; a checkout has jars.
        String module = main.getModule().getName();
        command.addAll(
                module != null
                        ? List.of("--enable-native-access=" + module, "-m", module + "/" + main.getName())
                        : List.of(
                                "--enable-native-access=ALL-UNNAMED",
                                "-cp",
                                locationOf(main).toString(),
                                main.getName()));
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        return command;
    }

    private static Path locationOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private void read() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                lines.add(line);
            }
        } catch (IOException _) {
            // It was killed; what it printed before stands.
        }
    }

    /** Returns whether it has ended. If so, {@link #lines} is complete. */
    public boolean await(Duration patience) throws InterruptedException {
        if (!process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
            return false;
        }
        reader.join(Duration.ofSeconds(5)); // A process that it started may keep the pipe open.
        return true;
    }

    /** What it has printed so far. */
    public List<String> lines() {
        return List.copyOf(lines);
    }

    /** Once it has ended: its exit status, or 128 plus the signal. */
    public int status() {
        return process.exitValue();
    }

    /** Closes its standard input, as this process's death would. */
    public void endInput() throws IOException {
        process.getOutputStream().close();
    }

    /** Kills it if it is still there. */
    @Override
    public void close() {
        process.destroyForcibly();
    }
}
