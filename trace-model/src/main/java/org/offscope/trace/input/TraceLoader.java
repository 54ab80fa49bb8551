package org.offscope.trace.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.offscope.trace.InputException;
import org.offscope.trace.Progress;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.LogImport;
import org.offscope.trace.log.LogReader;
import org.offscope.trace.log.Wrapping;
import org.offscope.trace.recording.RecordingReader;

/**
 * Loads logs and recordings, in any mix, into one trace. It publishes as it goes, and stops when its {@link Progress}
 * throws. Several files are taken for the ranks of one job.
 */
public final class TraceLoader {
    private static final long FILLING_POLL_MILLIS = 5;
    private static final long FOLLOWING_POLL_MILLIS = 100;
    private static final int JSON_HEAD_BYTES = 1 << 13;

    private final List<Input> inputs;

    /** The inputs that their rejoined selves have replaced. */
    private final List<Input> wrapped = new ArrayList<>();

    private final TraceBuilder builder;
    private final Progress progress;
    private final boolean follow;
    private final long[] done;
    private long doneInAll;
    private long total;

    private TraceLoader(List<Input> inputs, TraceBuilder builder, Progress progress, boolean follow) {
        this.inputs = new ArrayList<>(inputs);
        this.builder = builder;
        this.progress = progress;
        this.follow = follow;
        done = new long[inputs.size()];
    }

    /**
     * Reads files as they are now, and pipes to their end.
     *
     * @throws InputException if one is a binary, or cannot be read
     */
    public static void load(List<Input> inputs, TraceBuilder builder, Progress progress) throws IOException {
        new TraceLoader(inputs, builder, progress, false).run();
    }

    /**
     * As {@link #load}, but goes on reading what programs add to the logs, and holds back a last line until it is whole.
     * It returns only when nothing can grow, as with pasted or compressed text. Until then it reports ten times a
     * second, with {@code done} equal to {@code total} whenever it has caught up.
     */
    public static void follow(List<Input> inputs, TraceBuilder builder, Progress progress) throws IOException {
        new TraceLoader(inputs, builder, progress, true).run();
    }

    private void run() throws IOException {
        for (Input input : inputs) {
            if (input.kind() == Input.Kind.BINARY) {
                throw new InputException(input.name() + " is a binary, not a log or a recording; use 'offscope inspect'"
                        + " for its kernels, or 'offscope record' to run it.");
            }
        }
        try (LogImport logs = new LogImport(builder)) {
            readAll(logs);
        } finally {
            inputs.forEach(input -> input.content().stop());
            wrapped.forEach(input -> input.content().stop());
            builder.publish();
        }
    }

    private void readAll(LogImport logs) throws IOException {
        List<Integer> ranks = Ranks.of(inputs.stream().map(Input::name).toList());
        List<OpenLog> all = new ArrayList<>();
        Map<Integer, OpenLog> unfinished = new TreeMap<>();
        measure();
        for (int index = 0; index < inputs.size(); index++) {
            if (!readWhole(logs, index, ranks.get(index))) {
                Input input = rejoinIfWrapped(index);
                OpenLog log = new OpenLog(input, logs.open(input.text(), input.content(), ranks.get(index)), builder);
                all.add(log);
                if (!readAvailable(log, index)) {
                    unfinished.put(index, log);
                }
            }
        }
        while (!unfinished.isEmpty()) {
            Pause.millis(FOLLOWING_POLL_MILLIS);
            measure();
            for (var entries = unfinished.entrySet().iterator(); entries.hasNext(); ) {
                Map.Entry<Integer, OpenLog> entry = entries.next();
                if (entry.getValue().advance(follow, listener(entry.getKey()))) {
                    entries.remove();
                }
            }
        }
        all.forEach(OpenLog::noteIfSilent);
        for (Input input : wrapped) {
            OpenLog.noteDamage(input, builder);
        }
        measure();
        progress.report(total, total);
    }

    private Input rejoinIfWrapped(int index) throws IOException {
        Input input = inputs.get(index);
        if (willEnd(input)) {
            input.content().await(Wrapping.SAMPLE_BYTES, () -> progress.report(doneInAll, total));
        }
        Optional<Wrapping> wrapping = Wrapping.detect(input.content().head(Wrapping.SAMPLE_BYTES));
        if (wrapping.isPresent()) {
            builder.notice(wrapping.get().notice(input.name()));
            wrapped.add(input);
            inputs.set(index, input.rejoined(wrapping.get()));
        }
        return inputs.get(index);
    }

    private boolean willEnd(Input input) {
        return !follow || (input.path().isPresent() && !input.content().mayGrow());
    }

    /** Finishes a log before the next one starts where it can, so that the order of events does not depend on timing. */
    private boolean readAvailable(OpenLog log, int index) throws IOException {
        Input input = inputs.get(index);
        boolean willEnd = willEnd(input);
        if (willEnd) {
            input.content().await(LogReader.LOOK_AHEAD_BYTES, () -> progress.report(doneInAll, total));
        }
        boolean ended = log.advance(follow, listener(index));
        while (!ended && willEnd) {
            Pause.millis(FILLING_POLL_MILLIS);
            ended = log.advance(follow, listener(index));
        }
        return ended;
    }

    /** Reads an input that is not a log of lines, and says whether it was one of those. */
    private boolean readWhole(LogImport logs, int index, int rank) throws IOException {
        Input input = inputs.get(index);
        Content content = input.content();
        Runnable meanwhile = () -> progress.report(doneInAll, total);
        int jsonStart = LogImport.jsonStart(content.head(JSON_HEAD_BYTES));
        if (input.kind() == Input.Kind.RECORDING) {
            long size = content.await(Long.MAX_VALUE, meanwhile);
            OpenLog.noteDamage(input, builder);
            LogReader.Listener listener = listener(index);
            RecordingReader.read(
                    content.mapped(), input.name(), rank, builder, (read, _) -> listener.reached(Math.min(read, size)));
        } else if (jsonStart >= 0) {
            logs.readJson(input.text(), content.stream(meanwhile), jsonStart, rank, listener(index));
            OpenLog.noteDamage(input, builder);
        } else {
            return false;
        }
        listener(index).reached(content.size());
        return true;
    }

    /** The total is unknown while a pipe or a decompressor is still giving. */
    private void measure() throws IOException {
        total = 0;
        for (Input input : inputs) {
            if (input.content().isFilling()) {
                total = 0;
                return;
            }
            total += input.content().size();
        }
    }

    private LogReader.Listener listener(int index) {
        return offset -> {
            doneInAll += offset - done[index];
            done[index] = offset;
            progress.report(doneInAll, total == 0 ? 0 : Math.max(total, doneInAll));
        };
    }
}
