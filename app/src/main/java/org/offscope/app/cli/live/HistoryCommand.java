package org.offscope.app.cli.live;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.offscope.app.cli.JsonOption;
import org.offscope.app.cli.Streams;
import org.offscope.app.cli.TraceFiles;
import org.offscope.app.shared.JsonWriter;
import org.offscope.live.console.HistoryText;
import org.offscope.live.expression.Expression;
import org.offscope.live.virtual.History;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.source.Symbols;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offscope history}. */
@Command(
        name = "history",
        description = "List every write to one element in a recording from the virtual device, oldest first.")
public final class HistoryCommand implements Callable<Integer> {
    private final Streams streams;

    @Mixin
    JsonOption json = new JsonOption();

    @Option(
            names = "--launch",
            paramLabel = "N",
            description =
                    "Give the names the meaning that they have at the recording's Nth launch. The default is the first that has them.")
    @Nullable
    Integer launch;

    @Parameters(index = "0", paramLabel = "EXPRESSION", description = "The element, such as 'y[3]' or 'f->u[100]'.")
    String expression = "";

    @Parameters(index = "1", paramLabel = "FILE", description = "A recording made with --device virtual.")
    Path file = Path.of("");

    public HistoryCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        Expression element = Expression.parse(expression);
        Trace recorded = TraceFiles.load(List.of(file), streams);
        List<Integer> chosen = ReplayCommand.chooseLaunches(recorded, launch, file);
        History history = History.of(new Symbols(recorded), element, chosen, Progress.NONE);
        if (json.isSet()) {
            JsonWriter.print(
                    streams.out(),
                    out -> out.put("expression", element.text())
                            .put("simulated", true)
                            .objects("writes", history.entries(), entry -> write(out, entry)));
        } else {
            BatchCommands.print(streams, HistoryText.of(element.text(), history, Integer.MAX_VALUE));
        }
        history.notices().forEach(streams::complain);
        return 0;
    }

    private static void write(JsonWriter out, History.Entry entry) {
        History.Writer writer = entry.writer();
        out.put("launch", writer == null ? null : writer.launch())
                .put("kernel", writer == null ? null : writer.kernel().label())
                .put("block", writer == null ? null : writer.thread().block())
                .put("thread", writer == null ? null : writer.thread().thread())
                .put(
                        "location",
                        entry.location() == null ? null : entry.location().label());
        putValue(out, "old", entry.old());
        putValue(out, "value", entry.value());
    }

    /** A finite number is one in JSON too. Anything else is text, as {@code print} writes it. */
    private static void putValue(JsonWriter out, String key, @Nullable String value) {
        if (value != null && value.matches("-?\\d+(\\.\\d+)?(E-?\\d+)?( '.')?")) {
            out.json().writeName(key).writeNumber(value.replaceFirst(" .*", ""));
        } else {
            out.put(key, value);
        }
    }
}
