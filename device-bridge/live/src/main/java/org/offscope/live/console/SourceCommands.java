package org.offscope.live.console;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.live.DebuggerException;
import org.offscope.live.expression.Expression;

/** Reads the {@link SourceCommand}s. */
final class SourceCommands {
    private static final Pattern CONDITION = Pattern.compile("\\s+if\\b");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?<![=!<>/])=(?!=)");
    private static final Pattern LINE = Pattern.compile("(?:(.+):)?([1-9]\\d{0,8})");

    /** What comes before an {@code if}, and the condition after it, or null. */
    record Conditional(String subject, @Nullable Expression condition) {
        static Conditional parse(String text, int column) throws DebuggerException {
            Matcher word = CONDITION.matcher(text);
            return word.find()
                    ? new Conditional(
                            text.substring(0, word.start()),
                            Expression.parse(text.substring(word.end()), column + word.end()))
                    : new Conditional(text, null);
        }
    }

    private SourceCommands() {}

    /** Null for a command of another kind. {@code column} is where {@code rest} begins in the line. */
    static @Nullable SourceCommand parse(String verb, String rest, int column) throws DebuggerException {
        return switch (verb) {
            case "print", "p" ->
                Command.Print.isTyped(rest)
                        ? null
                        : new SourceCommand.PrintValue(Expression.parse(
                                required(rest, "print EXPRESSION, or print VARIABLE TYPE[COUNT]"), column));
            case "set" -> Command.Set.isTyped(rest) ? null : assignment(rest, column);
            case "locals" -> only(new SourceCommand.Locals(), rest.isEmpty(), "locals");
            case "backtrace", "bt" ->
                only(
                        new SourceCommand.Backtrace(!rest.isEmpty()),
                        rest.isEmpty() || rest.equals("all"),
                        "backtrace [all]");
            case "up", "down" ->
                new SourceCommand.SelectFrame(
                        (rest.isEmpty() ? 1 : number(rest, 0, verb + " [N]")) * (verb.equals("up") ? 1 : -1), true);
            case "frame" ->
                new SourceCommand.SelectFrame(rest.isEmpty() ? 0 : number(rest, 0, "frame [N]"), rest.isEmpty());
            case "list", "l" -> list(rest);
            case "threads" -> rest.isEmpty() ? null : new SourceCommand.AcrossThreads(Expression.parse(rest, column));
            case "watch" -> {
                Conditional parts = Conditional.parse(required(rest, "watch EXPRESSION [if CONDITION]"), column);
                yield new SourceCommand.SetWatch(Expression.parse(parts.subject, column), parts.condition);
            }
            case "history" ->
                new SourceCommand.ShowHistory(Expression.parse(required(rest, "history EXPRESSION"), column));
            case "goto" ->
                rest.startsWith("event ")
                        ? new SourceCommand.GoToEvent(number(
                                rest.substring("event ".length()).strip(), 0, "goto event N, for a finding's evidence"))
                        : new SourceCommand.GoTo(number(rest, 1, "goto N, for an entry of a history, or goto event N"));
            case "launch" -> new SourceCommand.GoToLaunch(number(rest, 1, "launch N, from 1"));
            case "step", "s" -> rest.equals("back") ? new SourceCommand.StepBack() : null;
            default -> null;
        };
    }

    private static SourceCommand assignment(String rest, int column) throws DebuggerException {
        Matcher sign = ASSIGNMENT.matcher(rest);
        if (!sign.find()) {
            throw usage("set EXPRESSION = VALUE, or set VARIABLE TYPE[INDEX] VALUE");
        }
        return new SourceCommand.Assign(
                Expression.parse(rest.substring(0, sign.start()), column),
                Expression.parse(rest.substring(sign.end()), column + sign.end()));
    }

    private static SourceCommand list(String rest) throws DebuggerException {
        Matcher parts = LINE.matcher(rest);
        return parts.matches()
                ? new SourceCommand.ListSource(parts.group(1), Integer.parseInt(parts.group(2)))
                : only(new SourceCommand.ListSource(null, 0), rest.isEmpty(), "list [[FILE:]LINE]");
    }

    private static SourceCommand only(SourceCommand command, boolean fits, String form) throws DebuggerException {
        if (!fits) {
            throw usage(form);
        }
        return command;
    }

    private static String required(String rest, String form) throws DebuggerException {
        if (rest.isEmpty()) {
            throw usage(form);
        }
        return rest;
    }

    private static int number(String text, int least, String form) throws DebuggerException {
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
            throw usage(form);
        }
        return Integer.parseInt(text);
    }

    private static DebuggerException usage(String form) {
        return new DebuggerException("the command's form is " + form + ".");
    }
}
