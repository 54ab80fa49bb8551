package org.offscope.app;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.offscope.app.cli.Cli;
import org.offscope.app.cli.Streams;
import org.offscope.app.shared.Example;
import org.offscope.app.ui.WindowLauncher;
import org.offscope.live.virtual.Replay;
import org.offscope.trace.SavedLaunchBytes;
import org.offscope.trace.Trace;
import org.offscope.virtual.Launch;
import org.offscope.virtual.SavedLaunch;

/** The training run for the JDK's ahead-of-time cache: what it uses, a later start finds already loaded. */
final class WarmUp {
    private static final String SPAN = """
            {"pid":1,"tid":1,"ts":2,"ph":"X","dur":3,"name":"%s","args":{"detail":";a.c;main;4;1;;Size=8B"}},""";
    private static final int ROUNDS = 1200;

    private WarmUp() {}

    /** The cache also keeps method profiles, which take a long run. In a real one, not every line is a repeat. */
    private static String longLog(String log) {
        String renamed = log.replace("Libomptarget ", "omptarget ");
        StringBuilder text = new StringBuilder();
        for (int round = 0; round < ROUNDS; round++) {
            // LLVM 18 renamed the prefix.
            String worded = round % 3 == 0 ? log : renamed;
            text.append(round % 4 == 0 ? worded.replace("0x0000", "0x%04x".formatted(round)) : worded);
        }
        return text.toString();
    }

    private static String longProfile() {
        String spans = Stream.of("HostToDev", "Kernel Target", "Runtime: target exe")
                .map(SPAN::formatted)
                .collect(Collectors.joining());
        return "{\"traceEvents\":[" + spans.repeat(10 * ROUNDS) + "{}]}";
    }

    /** Loads the virtual device, and what saves its launches. */
    private static void replay(Trace recorded, PrintStream output) throws IOException {
        new Replay(recorded, List.copyOf(recorded.savedLaunches().keySet())).run(output);
        SavedLaunchBytes saved = recorded.savedLaunches().values().iterator().next();
        Launch launch = SavedLaunch.restore(
                saved.image().toArray(JAVA_BYTE), saved.state().toArray(JAVA_BYTE));
        launch.kernel().program().memory().allocate(1 << 20);
        SavedLaunch.save(launch);
    }

    private static void record(PrintStream nowhere) throws IOException {
        Path file = Files.createTempFile("offscope-", ".offscope");
        Cli.run(
                new Streams(InputStream.nullInputStream(), nowhere, nowhere),
                "record",
                "--device",
                "virtual",
                "-o",
                file.toString(),
                "--",
                "true");
        Files.deleteIfExists(file);
    }

    /** The arguments are {@code headless} or {@code window}, and the folder {@code packaging/training}. */
    static void main(String[] args) throws IOException {
        String binary = Path.of(args[1], "pipeline").toString();
        String log = Path.of(args[1], "pipeline-simulated.log").toString();
        String recording = Example.TRACE.unpack().toString();
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        for (List<String> command : List.of(
                List.of("--help"),
                List.of("inspect", binary),
                List.of("inspect", "--json", binary),
                List.of("check", binary, log),
                List.of("check", "--json", log),
                List.of("diff", log, log),
                List.of("summary", recording),
                List.of("summary", log),
                List.of("summary", "--json", log))) {
            Cli.run(new Streams(InputStream.nullInputStream(), nowhere, System.err), command.toArray(String[]::new));
        }
        for (String text : List.of(longProfile(), longLog(Files.readString(Path.of(log))))) {
            for (String command : List.of("summary", "check")) {
                Cli.run(new Streams(new ByteArrayInputStream(text.getBytes(UTF_8)), nowhere, System.err), command, "-");
            }
        }
        replay(Replay.read(Path.of(recording)), nowhere);
        if (Files.exists(Path.of(System.getProperty("offscope.native"), "offscope-relay"))) {
            record(nowhere);
        }
        if (args[0].equals("window")) {
            WindowLauncher.rehearse(Path.of(log));
        }
        System.exit(0);
    }
}
