package org.offscope.app.cli.live;

import org.offscope.app.cli.Streams;
import org.offscope.app.ui.WindowLauncher;
import picocli.CommandLine.Option;

/** The {@code --console} of the commands that debug. */
final class ConsoleOption {
    @Option(
            names = "--console",
            description =
                    "Take commands at a prompt, or from standard input. It is the default on a terminal with no display.")
    boolean console;

    boolean isWanted(Streams streams) {
        return console || (Prompt.isOnTerminal(streams) && !WindowLauncher.hasDisplay());
    }
}
