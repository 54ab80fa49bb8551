package org.offscope.app.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.offscope.app.shared.Release;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the packages' bash completion and manual page from the commands' own help. */
final class ShellHelp {
    private static final String OPENING = """
            .SH NAME
            offscope \\- debugger and trace viewer for OpenMP GPU offloading
            .SH SYNOPSIS
            .B offscope
            [FILE...]
            .br
            .B offscope
            COMMAND [ARGUMENTS...]
            .SH DESCRIPTION""";

    private static final String CLOSING = """
            .SH EXIT STATUS
            0 is success. 2 is bad usage or unreadable input, with one sentence on standard error.
            .SH SEE ALSO
            The manual is in share/doc/offscope under the prefix that Offscope is installed in.
            """;

    private ShellHelp() {}

    /** The arguments are the completion's file, the manual page's file, and the page's date. */
    static void main(String[] args) throws IOException {
        CommandLine offscope = Cli.parser(Streams.ofProcess(), Cli.COMMANDS);
        // It is read by the shell and never run.
        String completion = AutoComplete.bash("offscope", offscope).replaceFirst("#!.*\n", "");
        Files.writeString(Path.of(args[0]), completion);
        Files.writeString(Path.of(args[1]), manualPage(offscope, args[2]));
    }

    private static String manualPage(CommandLine offscope, String date) {
        List<String> lines = new ArrayList<>();
        lines.add(".TH OFFSCOPE 1 %s \"Offscope %s\"".formatted(date, Release.number()));
        lines.add(OPENING);
        describe(offscope, lines);
        lines.add(".SH COMMANDS");
        offscope.getSubcommands().forEach((name, command) -> {
            lines.add(".SS " + name);
            lines.add(text(command.getHelp().synopsis(0).replaceAll("\\s+", " ").strip()));
            lines.add(".PP");
            describe(command, lines);
        });
        lines.add(CLOSING);
        return String.join("\n", lines);
    }

    private static void describe(CommandLine command, List<String> lines) {
        lines.add(text(String.join(" ", command.getCommandSpec().usageMessage().description())));
        for (ArgSpec argument : command.getCommandSpec().args()) {
            if (!argument.hidden() && !argument.inherited()) {
                lines.addAll(List.of(".TP", ".B " + text(label(argument))));
                lines.add(text(String.join(" ", argument.description())));
            }
        }
        String footer = command.getHelp().footer();
        if (!footer.isBlank()) {
            lines.addAll(List.of(".PP", ".nf"));
            footer.lines().map(ShellHelp::text).forEach(lines::add);
            lines.add(".fi");
        }
    }

    private static String label(ArgSpec argument) {
        if (argument instanceof OptionSpec option) {
            return String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "");
        }
        return argument.paramLabel();
    }

    /** To roff, a dot or a quote at the start of a line is a request, and a plain hyphen may be typeset as a dash. */
    private static String text(String plain) {
        return "\\&" + plain.replace("\\", "\\e").replace("-", "\\-");
    }
}
