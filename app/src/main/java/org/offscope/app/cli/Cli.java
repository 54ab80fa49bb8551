package org.offscope.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.offscope.app.cli.check.CheckCommand;
import org.offscope.app.cli.check.DiffCommand;
import org.offscope.app.cli.check.ReportCommand;
import org.offscope.app.cli.export.ExportCommand;
import org.offscope.app.cli.image.ExtractCommand;
import org.offscope.app.cli.image.InspectCommand;
import org.offscope.app.cli.live.AttachCommand;
import org.offscope.app.cli.live.DebugCommand;
import org.offscope.app.cli.live.DoctorCommand;
import org.offscope.app.cli.live.HistoryCommand;
import org.offscope.app.cli.live.RecordCommand;
import org.offscope.app.cli.live.ReplayCommand;
import org.offscope.app.cli.live.RunCommand;
import org.offscope.app.cli.live.SanitizeCommand;
import org.offscope.app.cli.summary.SummaryCommand;
import org.offscope.app.shared.ErrorText;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Picks the command, runs it, and turns every failure into one sentence and exit status 2. */
public final class Cli {
    /** The exit status for bad usage or unreadable input. */
    public static final int BAD_INPUT = 2;

    static final List<String> COMMANDS = List.of(
            "demo",
            "inspect",
            "extract",
            "summary",
            "check",
            "diff",
            "report",
            "export",
            "record",
            "sanitize",
            "run",
            "debug",
            "replay",
            "history",
            "attach",
            "doctor");

    private static final int HELP_WIDTH = 110;
    private static final int LONGEST_OPTION = 30;

    private Cli() {}

    private static Object command(String name, Streams streams) {
        return switch (name) {
            case "demo" -> new DemoCommand();
            case "inspect" -> new InspectCommand(streams);
            case "extract" -> new ExtractCommand(streams);
            case "check" -> new CheckCommand(streams);
            case "diff" -> new DiffCommand(streams);
            case "summary" -> new SummaryCommand(streams);
            case "report" -> new ReportCommand(streams);
            case "export" -> new ExportCommand(streams);
            case "record" -> new RecordCommand(streams);
            case "sanitize" -> new SanitizeCommand(streams);
            case "run" -> new RunCommand(streams);
            case "replay" -> new ReplayCommand(streams);
            case "history" -> new HistoryCommand(streams);
            case "debug" -> new DebugCommand(streams);
            case "attach" -> new AttachCommand(streams);
            case "doctor" -> new DoctorCommand(streams);
            default -> throw new IllegalArgumentException(name);
        };
    }

    /** The parser of the named commands, which are among {@link #COMMANDS}. */
    static CommandLine parser(Streams streams, List<String> names) {
        CommandLine line = new CommandLine(new OpenCommand());
        for (String name : names) {
            line.addSubcommand(name, command(name, streams));
        }
        for (CommandLine command : line.getSubcommands().values()) {
            // What follows a program's name is the program's, also without a "--" before it.
            command.setStopAtPositional(List.of("run", "sanitize").contains(command.getCommandName())
                    || command.getCommandSpec().mixins().containsKey("run"));
        }
        return line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setHelpFactory(Cli::help);
    }

    /** Help comes after parsing, so this can show {@code -o FILE} while {@code --output=FILE} is accepted too. */
    private static Help help(CommandSpec command, Help.ColorScheme colours) {
        command.parser().separator(" ");
        command.usageMessage()
                .width(HELP_WIDTH)
                .longOptionsMaxWidth(LONGEST_OPTION)
                .descriptionHeading("%n")
                .parameterListHeading("%n")
                .commandListHeading("%nCommands:%n");
        return new Help(command, colours);
    }

    /** Runs one command line and returns its exit status. */
    public static int run(Streams streams, String... args) {
        CommandLine line = parser(streams, commandsFor(List.of(args)))
                .setOut(new PrintWriter(streams.out(), true, UTF_8))
                .setErr(new PrintWriter(streams.err(), true, UTF_8))
                .setParameterExceptionHandler((failure, _) -> fail(streams, usageSentence(failure)))
                .setExecutionExceptionHandler((failure, _, _) -> fail(streams, ErrorText.sentence(failure)));
        try {
            int status = line.execute(args);
            if (status == 0 && streams.out().checkError() && streams.areTheProcesses() && outputIsAFile()) {
                return fail(
                        streams, "the result could not be written to standard output; check that its disk has room.");
            }
            return status;
        } catch (OutOfMemoryError failure) {
            return fail(streams, ErrorText.sentence(failure));
        } finally {
            streams.out().flush();
        }
    }

    /** Building a command's model takes reflection, so a start pays only for those that it can need. */
    private static List<String> commandsFor(List<String> args) {
        if (!args.isEmpty() && COMMANDS.contains(args.getFirst())) {
            return List.of(args.getFirst());
        }
        boolean onlyFiles = args.stream()
                .allMatch(arg -> !arg.startsWith("-") && !COMMANDS.contains(arg) && new File(arg).exists());
        return onlyFiles ? List.of() : COMMANDS;
    }

    /** A reader such as {@code head} may close its pipe early, which is no failure. Only Linux tells them apart. */
    private static boolean outputIsAFile() {
        try {
            return !Files.readSymbolicLink(Path.of("/proc/self/fd/1"))
                    .toString()
                    .matches("(pipe|socket):.*");
        } catch (IOException unknown) {
            return false;
        }
    }

    private static String usageSentence(ParameterException failure) {
        String command = failure.getCommandLine().getCommandSpec().qualifiedName();
        return failure.getMessage() + "; see '" + command + " --help'.";
    }

    private static int fail(Streams streams, String sentence) {
        streams.out().flush();
        streams.complain(sentence);
        return BAD_INPUT;
    }
}
