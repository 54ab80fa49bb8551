package org.offscope.live.console;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebuggerException;
import org.offscope.live.debug.Inspector;
import org.offscope.live.debug.ReportedAccess;
import org.offscope.live.expression.Expression;
import org.offscope.live.virtual.History;
import org.offscope.live.virtual.Replay;
import org.offscope.live.virtual.Watchpoint;
import org.offscope.trace.source.SourceFile;
import org.offscope.trace.source.SourceFinder;
import org.offscope.virtual.source.SourceLine;

/** A debugger command in the terms of the program's source: its variables, calls and lines, now and earlier. */
public sealed interface SourceCommand extends Command {
    record PrintValue(Expression expression) implements SourceCommand {
        @Override
        public String run(DebugTarget target) throws IOException {
            Inspector.Answer answer = target.inspector().print(expression);
            return expression.text() + " = " + answer.text()
                    + answer.caution().map(caution -> "\nNote: " + caution).orElse("");
        }
    }

    record Assign(Expression place, Expression value) implements SourceCommand {
        @Override
        public String run(DebugTarget target) throws IOException {
            return place.text() + " = " + target.inspector().set(place, value);
        }
    }

    record Locals() implements SourceCommand {
        @Override
        public String run(DebugTarget target) throws IOException {
            List<Inspector.Value> values = target.inspector().locals();
            return values.isEmpty()
                    ? "No variables are described here"
                    : values.stream()
                            .map(value -> value.name() + " = " + value.text())
                            .collect(Collectors.joining("\n"));
        }
    }

    /** With {@code all}, the runtime's calls too. */
    record Backtrace(boolean all) implements SourceCommand {
        @Override
        public String run(DebugTarget target) throws IOException {
            return ConsoleText.backtrace(target.state(), target.inspector().frames(all));
        }
    }

    /** A frame by its number or, if {@code isRelative}, by how far out it lies from the selected one. */
    record SelectFrame(int number, boolean isRelative) implements SourceCommand {
        @Override
        public String run(DebugTarget target) throws IOException {
            Inspector inspector = target.inspector();
            Inspector.Frame frame = inspector.select(number + (isRelative ? inspector.selectedFrame() : 0));
            return "#" + frame.number() + " " + frame.description()
                    + (frame.place() == null ? " (on the host; names mean the launch's variables)" : "");
        }
    }

    /** Around a line of a file; without either, around the selected frame's. */
    record ListSource(@Nullable String file, int line) implements SourceCommand {
        private static final int AROUND = 5;

        @Override
        public String run(DebugTarget target) throws IOException {
            SourceLine here = file != null
                    ? null
                    : target.inspector()
                            .line()
                            .orElseThrow(
                                    () -> new DebuggerException("this place has no source line; compile with -g."));
            String name = here == null ? String.valueOf(file) : here.file();
            List<Path> folders = new ArrayList<>(SourceFinder.foldersOf(target.recording()));
            target.kernels().stream()
                    .flatMap(kernel -> Stream.ofNullable(kernel.location()))
                    .forEach(place -> SourceFinder.find(place.file(), List.copyOf(folders))
                            .ifPresent(path -> folders.add(path.resolveSibling(""))));
            folders.add(Path.of(""));
            List<String> lines = SourceFile.read(SourceFinder.find(name, folders)
                            .orElseThrow(
                                    () -> new DebuggerException(name + " is not found; start Offscope in its folder.")))
                    .lines();
            int middle = line > 0 || here == null ? line : here.line();
            if (middle > lines.size()) {
                throw new DebuggerException(name + " has " + lines.size() + " lines.");
            }
            return IntStream.rangeClosed(Math.max(1, middle - AROUND), Math.min(lines.size(), middle + AROUND))
                    .mapToObj(number -> "%s %4d  %s"
                            .formatted(
                                    here != null && number == here.line() ? ">" : " ",
                                    number,
                                    lines.get(number - 1).replace("\t", "    "))
                            .stripTrailing())
                    .collect(Collectors.joining("\n"));
        }
    }

    record AcrossThreads(Expression expression) implements SourceCommand {
        @Override
        public String run(DebugTarget target) throws IOException {
            return ConsoleText.acrossThreads(
                    expression.text(),
                    target.requireKernelDebugger().requireStop().state(),
                    target.inspector().acrossThreads(expression));
        }
    }

    record SetWatch(Expression expression, @Nullable Expression condition) implements SourceCommand {
        @Override
        public String run(DebugTarget target) throws IOException {
            Watchpoint set = target.inspector().watch(expression, condition);
            return "Watchpoint " + target.numberOf(set) + " on " + set.label()
                    + (set.isPending() ? ", from the first launch that has those names" : "");
        }
    }

    record ShowHistory(Expression expression) implements SourceCommand {
        private static final int MOST_SHOWN = 1000;

        @Override
        public String run(DebugTarget target) throws IOException, InterruptedException {
            try {
                History history = target.inspector().history(expression, (_, _) -> {
                    if (Thread.interrupted()) {
                        throw new CancellationException();
                    }
                });
                return HistoryText.of(expression.text(), history, MOST_SHOWN)
                        + history.notices().stream()
                                .map(notice -> "\nNote: " + notice)
                                .collect(Collectors.joining());
            } catch (CancellationException _) {
                throw new InterruptedException();
            }
        }
    }

    /** To an entry of the latest history, from 1. */
    record GoTo(int entry) implements SourceCommand {
        @Override
        public String run(DebugTarget target) throws IOException, InterruptedException {
            int launch = target.inspector().goTo(entry).launch();
            return target.awaitStop().describe() + "\nThis is launch " + launch + ", just before write " + entry;
        }
    }

    /** To the access that an event of the recording reports. */
    record GoToEvent(int event) implements SourceCommand {
        @Override
        public String run(DebugTarget target) throws IOException, InterruptedException {
            ReportedAccess.goTo(target, event);
            String stop = target.awaitStop().describe();
            String report = String.valueOf(target.recording().nameOf(event));
            return stop.contains(report) ? stop : stop + "\n" + report;
        }
    }

    /** To the entry of the recording's launch with that number, from 1. */
    record GoToLaunch(int number) implements SourceCommand {
        @Override
        public String run(DebugTarget target) throws IOException, InterruptedException {
            List<Integer> launches = Replay.launchesOf(target.recording());
            if (target.can(DebugTarget.Ability.REWIND)
                    && (number > launches.size()
                            || !target.recording().savedLaunches().containsKey(launches.get(number - 1)))) {
                throw new DebuggerException(
                        number > launches.size()
                                ? "the recording has launches 1 to " + launches.size() + "."
                                : "launch " + number + " was not saved.");
            }
            target.goTo(number > launches.size() ? 0 : launches.get(number - 1), null);
            return target.awaitStop().describe();
        }
    }

    record StepBack() implements SourceCommand {
        @Override
        public String run(DebugTarget target) throws IOException, InterruptedException {
            target.requireKernelDebugger().stepBack();
            return target.awaitStop().describe();
        }
    }
}
