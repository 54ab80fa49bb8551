package org.offscope.live.attach;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.offscope.live.attach.AttachProtocol.STATE_ARMED;
import static org.offscope.live.attach.AttachProtocol.STATE_CANCELLED;
import static org.offscope.live.attach.AttachProtocol.STATE_READY;
import static org.offscope.live.attach.AttachProtocol.STATE_STARTING;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.AccessDeniedException;
import org.offscope.live.DebuggerException;

/**
 * The helper process that does the tracing. Offscope's own JVM cannot: if it is the program's parent, its reaper thread
 * takes the program's stops for its end. The end of the standard input means "give up", so Offscope's death does too.
 */
final class Injector {
    // The lines that it prints.
    static final String ARMED = "armed";
    static final String READY = "ready";
    static final String GAVE_UP = "gave up";
    static final String FAILED = "failed: ";

    private static final long POLL_MILLIS = 5;

    private Injector() {}

    /** The arguments are the program's pid, the agent's path and Offscope's pid. */
    public static void main(String[] arguments) throws InterruptedException {
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        long pid = Long.parseLong(arguments[0]);
        Thread input = Thread.ofPlatform().daemon().start(Injector::awaitEndOfInput);
        try (ProcessMemory memory = open(pid)) {
            Injection injection = new Injection(pid, memory, arguments[1], Integer.parseInt(arguments[2]));
            injection.arm();
            out.println(ARMED);
            while (input.isAlive() && injection.state() == STATE_ARMED) {
                Thread.sleep(POLL_MILLIS);
            }
            out.println(conclude(pid, memory, injection));
        } catch (DebuggerException e) {
            out.println(FAILED + e.getMessage());
        } catch (IOException _) {
            out.println(
                    FAILED + "process " + pid + " ended, or became another program, before its next target region.");
        }
    }

    private static ProcessMemory open(long pid) throws IOException {
        try {
            return new ProcessMemory(pid);
        } catch (AccessDeniedException _) {
            throw Refusals.ptraceDenied(ProcessStatus.of(pid));
        }
    }

    private static void awaitEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException _) {
            // As good as its end.
        }
    }

    private static String conclude(long pid, ProcessMemory memory, Injection injection)
            throws IOException, InterruptedException {
        if (injection.state() == STATE_ARMED) {
            injection.disarm();
        }
        while (injection.state() == STATE_STARTING) {
            Thread.sleep(POLL_MILLIS);
        }
        long state = injection.state();
        if (state == STATE_READY) {
            return READY;
        }
        if (state == STATE_CANCELLED) {
            return GAVE_UP;
        }
        String cause = memory.text(state);
        injection.disarm();
        throw Refusals.cannotInject(pid, cause);
    }
}
