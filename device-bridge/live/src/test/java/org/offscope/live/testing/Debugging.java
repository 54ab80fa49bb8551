package org.offscope.live.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.offscope.live.DebugTarget;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Session;
import org.offscope.live.console.Console;

/** Types debugger commands. */
public final class Debugging {
    private Debugging() {}

    /** Returns the answer to the last. */
    public static String run(DebugTarget target, String... commands) throws IOException, InterruptedException {
        String answer = "";
        for (String command : commands) {
            answer = new Console(target).execute(command);
        }
        return answer;
    }

    /** A program that is held before its image is loaded. */
    public static Session start(LaunchRequest request) throws IOException, InterruptedException {
        Session session = Session.start(request);
        session.awaitStop();
        return session;
    }

    /** Such as {@code steps.c:13}, for the line of a program of the virtual device's that ends in a comment. */
    public static String line(String file, String comment) throws IOException {
        List<String> lines = Files.readAllLines(Toolchain.ROOT.resolve("fixtures/virtual/programs/" + file));
        return file + ":"
                + (IntStream.range(0, lines.size())
                                .filter(i -> lines.get(i).endsWith("// " + comment))
                                .findFirst()
                                .orElseThrow()
                        + 1);
    }
}
