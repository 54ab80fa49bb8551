package org.offscope.app.cli.live;

import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;
import org.offscope.app.shared.UserText;
import org.offscope.live.DebugTarget;
import org.offscope.live.console.Command;
import org.offscope.live.expression.Expression;
import org.offscope.trace.TracedKernel;

/** Completes commands, their words, and the variables and members in their expressions. */
final class Completion implements Completer {
    /** The help names each command at the start of a line, or after a comma before the column of descriptions. */
    private static final List<String> COMMANDS = Stream.concat(
                    Stream.of("help", "quit"),
                    Command.HELP
                            .lines()
                            .filter(line -> line.contains("  "))
                            .flatMap(line -> Stream.of(
                                    line.substring(0, line.indexOf("  ")).split(", ", -1)))
                            .map(form -> form.split(" ", 2)[0]))
            .distinct()
            .toList();

    private static final Pattern LAST_NAME =
            Pattern.compile("(.*?)(?:((?:\\w+(?:\\[[^\\]]*])*(?:\\.|->|%))*\\w+(?:\\[[^\\]]*])*)(\\.|->|%))?\\w*");

    private final DebugTarget target;

    Completion(DebugTarget target) {
        this.target = target;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        List<String> words = line.wordIndex() == 0
                ? COMMANDS
                : switch (line.words().getFirst()) {
                    case "step", "s" -> List.of("over", "out", "instruction", "back");
                    case "backtrace", "bt" -> List.of("all");
                    case "break", "b" ->
                        line.wordIndex() == 1
                                ? target.kernels().stream()
                                        .map(TracedKernel::label)
                                        .toList()
                                : List.of();
                    default -> List.of();
                };
        words.forEach(word -> candidates.add(new Candidate(UserText.printable(word))));
        Matcher typed = LAST_NAME.matcher(line.word().substring(0, line.wordCursor()));
        if (words.isEmpty() && typed.matches()) {
            String before = typed.group(1) + (typed.group(2) == null ? "" : typed.group(2) + typed.group(3));
            namesAfter(typed.group(2))
                    .forEach(name -> candidates.add(new Candidate(
                            before + UserText.printable(name),
                            UserText.printable(name),
                            null,
                            null,
                            null,
                            null,
                            false)));
        }
    }

    private List<String> namesAfter(@Nullable String struct) {
        try {
            return struct == null
                    ? target.inspector().names()
                    : target.inspector().membersOf(Expression.parse(struct));
        } catch (IOException _) {
            return List.of();
        }
    }
}
