package org.offscope.trace.input;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import org.offscope.trace.InputException;
import org.offscope.trace.Progress;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.importer.Importer;
import org.offscope.trace.importer.InputBytes;
import org.offscope.trace.importer.Pause;

/**
 * Loads logs and recordings, in any mix, into one trace. It publishes as it goes, and stops when its {@link Progress}
 * throws. Several files are taken for the ranks of one job.
 */
public final class TraceLoader {
    private static final Logger LOG = System.getLogger(TraceLoader.class.getName());
    private static final long FILLING_POLL_MILLIS = 5;
    private static final long FOLLOWING_POLL_MILLIS = 100;

    private final List<Input> inputs;

    private final TraceBuilder builder;
    private final Progress progress;
    private final boolean follow;
    private final long[] done;
    private long doneInAll;
    private long total;

    private TraceLoader(List<Input> inputs, TraceBuilder builder, Progress progress, boolean follow) {
        this.inputs = inputs;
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
        List<Importer> importers = Importer.all(builder);
        try {
            readAll(importers);
        } finally {
            importers.forEach(Importer::close);
            inputs.forEach(input -> input.content().stop());
            builder.publish();
        }
    }

    private void readAll(List<Importer> importers) throws IOException {
        List<Integer> ranks = Ranks.of(inputs.stream().map(Input::name).toList());
        List<Importer.Reading> unfinished = new ArrayList<>();
        measure();
        for (int index = 0; index < inputs.size(); index++) {
            InputBytes bytes = inputs.get(index).content();
            byte[] head = bytes.head(Importer.HEAD_BYTES);
            Importer importer = importers.stream()
                    .filter(each -> each.recognises(head))
                    .findFirst()
                    .orElseThrow();
            LOG.log(
                    Level.DEBUG,
                    "Reading {0} with {1}",
                    bytes.name(),
                    importer.getClass().getSimpleName());
            Importer.Reading reading =
                    importer.open(new Importer.Request(bytes, ranks.get(index), follow, listener(index)));
            // An input is finished before the next starts where it can be, so that the order of events does not depend
            // on timing.
            boolean ended = reading.advance();
            while (!ended && bytes.willEnd(follow)) {
                Pause.millis(FILLING_POLL_MILLIS);
                ended = reading.advance();
            }
            if (ended) {
                listener(index).accept(bytes.size());
            } else {
                unfinished.add(reading);
            }
        }
        while (!unfinished.isEmpty()) {
            Pause.millis(FOLLOWING_POLL_MILLIS);
            measure();
            for (Iterator<Importer.Reading> each = unfinished.iterator(); each.hasNext(); ) {
                if (each.next().advance()) {
                    each.remove();
                }
            }
        }
        importers.forEach(Importer::finish);
        measure();
        progress.report(total, total);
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

    private LongConsumer listener(int index) {
        return offset -> {
            doneInAll += Math.max(0, offset - done[index]);
            done[index] = Math.max(offset, done[index]);
            progress.report(doneInAll, total == 0 ? 0 : Math.max(total, doneInAll));
        };
    }
}
