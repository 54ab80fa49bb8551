package org.offscope.live.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Runs other processes from a test. */
public final class Processes {
    /** What a process did. */
    public record Result(int status, String out, String err) {}

    private Processes() {}

    /** A process in a folder, with additions to the environment. A list among the words is spliced in. */
    public static ProcessBuilder builder(Path folder, Map<String, String> environment, Object... words) {
        List<String> command = spliced(List.of(words)).toList();
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().putAll(environment);
        return builder;
    }

    private static Stream<String> spliced(Object word) {
        return word instanceof List<?> several
                ? several.stream().flatMap(Processes::spliced)
                : Stream.of(word.toString());
    }

    /** Runs a process to its end, without input. */
    public static Result run(ProcessBuilder builder) throws IOException, InterruptedException {
        Path err = Files.createTempFile("test-", ".err");
        try {
            Process process = builder.redirectError(err.toFile()).start();
            process.getOutputStream().close();
            String out = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Result(process.waitFor(), out, new String(Files.readAllBytes(err), UTF_8));
        } finally {
            Files.delete(err);
        }
    }

    /** Waits for something that another process does. The test's timeout bounds it. */
    public static void waitUntil(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(10);
        }
    }
}
