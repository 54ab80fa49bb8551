package org.offscope.app.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.offscope.app.shared.Release;
import org.offscope.app.ui.Startup;
import org.offscope.app.ui.WindowLauncher;
import org.offscope.trace.InputException;
import org.offscope.trace.input.Input;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** {@code offscope [FILE...]}, and the parent of every other command. */
@Command(
        name = "offscope",
        customSynopsis = {"offscope [FILE...]", "       offscope COMMAND [ARGUMENTS...]"},
        footer = "%n'offscope COMMAND --help' describes a command.",
        description = "A debugger and trace viewer for OpenMP GPU offloading. Without a command it opens the window.",
        versionProvider = OpenCommand.VersionLine.class)
final class OpenCommand implements Callable<Integer> {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    /** The JDK holds a logger only weakly, and would forget its level. */
    private @Nullable Logger diagnostics;

    @Option(names = "--verbose", scope = ScopeType.INHERIT, description = "Print diagnostics on standard error.")
    void setVerbose(boolean verbose) {
        if (verbose) {
            System.setProperty("java.util.logging.SimpleFormatter.format", "offscope: %1$tT.%1$tL %5$s%6$s%n");
            Handler handler = new ConsoleHandler();
            handler.setLevel(Level.ALL);
            diagnostics = Logger.getLogger("org.offscope");
            diagnostics.setLevel(Level.ALL);
            diagnostics.setUseParentHandlers(false);
            diagnostics.addHandler(handler);
        }
    }

    @Parameters(paramLabel = "FILE", description = "Binaries, logs and recordings, in any mix; - is standard input.")
    List<Path> files = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        if (!files.isEmpty() && files.getFirst().toString().matches("[a-z]+") && Files.notExists(files.getFirst())) {
            throw new InputException(files.getFirst() + ": no such file or command; see 'offscope --help'.");
        }
        WindowLauncher.run(new Startup.Open(Input.ofAll(files, System.in)));
        return 0;
    }

    static final class VersionLine implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"offscope " + Release.number()};
        }
    }
}
