package org.offscope.app.cli.live;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.offscope.app.cli.Streams;
import org.offscope.app.shared.ErrorText;
import org.offscope.app.shared.UserText;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebuggerException;
import org.offscope.live.console.Command;
import org.offscope.live.console.Console;

/** The debugger commands of a command line. */
final class BatchCommands {
    private final List<Command> commands = new ArrayList<>();

    /** Checks the commands, so that a mistake in the last does not waste a run. */
    BatchCommands(List<String> lines) throws DebuggerException {
        for (String line : lines) {
            commands.add(Command.parse(line));
        }
    }

    /** Prints each command's result, or its failure as a complaint. Returns whether all succeeded. */
    boolean run(DebugTarget target, Streams streams) throws InterruptedException {
        Console console = new Console(target);
        boolean succeeded = true;
        for (Command command : commands) {
            try {
                print(streams, console.execute(command));
            } catch (IOException failure) {
                streams.complain(ErrorText.sentence(failure));
                succeeded = false;
            }
        }
        return succeeded;
    }

    /** At once, since the program prints to the same stream. */
    static void print(Streams streams, String result) {
        result.lines().map(UserText::printable).forEach(streams.out()::println);
        streams.out().flush();
    }
}
