package org.offscope.live.console;

import java.io.IOException;
import org.offscope.live.DebugTarget;
import org.offscope.live.Session;

/** Runs debugger commands on a target. A result is lines without a last line end, and may quote the program. */
public final class Console {
    private final DebugTarget target;

    public Console(DebugTarget target) {
        this.target = target;
    }

    public Console(Session session) {
        this((DebugTarget) session);
    }

    /** As {@link #execute(Command)}. */
    public String execute(String line) throws IOException, InterruptedException {
        return execute(Command.parse(line));
    }

    /**
     * Runs a command. One that lets the program run returns when it is held again or has ended, so this is not for a UI
     * thread.
     *
     * @throws IOException with one sentence for the user
     */
    public String execute(Command command) throws IOException, InterruptedException {
        return command.run(target);
    }
}
