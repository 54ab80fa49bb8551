package org.offscope.trace.importer;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.LineWrapping;
import org.offscope.trace.log.LogParser;
import org.offscope.trace.log.LogReader;
import org.offscope.trace.log.TokenizerPool;
import org.offscope.trace.log.parser.EventWriter;
import org.offscope.trace.log.parser.Kernels;
import org.offscope.trace.log.parser.LogNotes;
import org.offscope.trace.profile.ProfileWriter;

/** Logs of lines, in every dialect. Those of one rank are the streams of one process, so what both tell counts once. */
public final class LogImporter implements Importer {
    /** A writer that has been silent this long is taken to have finished its line. */
    private static final Duration QUIET = Duration.ofSeconds(2);

    private final EventWriter writer;
    private final Kernels kernels;
    private final TraceBuilder builder;
    private final TokenizerPool pool = new TokenizerPool();
    private final Map<Integer, LogParser> parsers = new HashMap<>();
    private final List<OpenLog> logs = new ArrayList<>();

    LogImporter(TraceBuilder builder, Kernels kernels) {
        this.builder = builder;
        this.kernels = kernels;
        writer = new EventWriter(builder);
    }

    @Override
    public boolean recognises(byte[] head) {
        return true;
    }

    @Override
    public Reading open(Request request) throws IOException {
        InputBytes bytes = request.bytes();
        // What is sure to end is read in full blocks, so that the result does not depend on timing.
        boolean ends = bytes.willEnd(request.follow());
        bytes.await(ends ? LineWrapping.SAMPLE_BYTES : 0, request::waiting);
        Optional<LineWrapping> wrapping = LineWrapping.detect(bytes.head(LineWrapping.SAMPLE_BYTES));
        if (wrapping.isPresent()) {
            builder.notice(wrapping.get().notice(bytes.name()));
            bytes = bytes.through(wrapping.get()::rejoin);
        }
        bytes.await(ends ? LogReader.LOOK_AHEAD_BYTES : 0, request::waiting);
        logs.add(new OpenLog(request, bytes));
        return logs.getLast();
    }

    @Override
    public void finish() {
        logs.stream()
                .filter(log -> !log.reader.hasOffloadOutput())
                .forEach(log -> builder.notice(LogNotes.noOffloadOutput(log.bytes.name())));
    }

    @Override
    public void close() {
        pool.close();
        logs.forEach(log -> log.bytes.stop());
    }

    /** A log that is being loaded, and knows when it has ended or paused. */
    private final class OpenLog implements Reading {
        private final Request request;
        private final InputBytes bytes;
        private final LogReader reader;
        private final LogParser parser;
        private long profileAt = -1;
        private long knownSize;
        private Instant lastGrowth;

        OpenLog(Request request, InputBytes bytes) throws IOException {
            this.request = request;
            this.bytes = bytes;
            parser = parsers.computeIfAbsent(request.rank(), rank -> new LogParser(writer, kernels, rank));
            reader = new LogReader(bytes.name(), builder.addText(bytes), bytes, parser, pool, builder);
            knownSize = bytes.size();
            lastGrowth = Collections.min(List.of(Instant.now(), bytes.modified()));
        }

        @Override
        public boolean advance() throws IOException {
            boolean ended = !bytes.isFilling() && !(request.follow() && bytes.mayGrow());
            long size = bytes.size();
            if (size < knownSize) {
                throw bytes.shrank();
            } else if (size > knownSize) {
                knownSize = size;
                lastGrowth = Instant.now();
            }
            if (ended) {
                reader.finish(size, request.progress());
                readProfiles(true);
                bytes.noteDamage(builder);
            } else {
                reader.read(size, request.progress());
                boolean isQuiet = request.follow() && lastGrowth.plus(QUIET).isBefore(Instant.now());
                if (isQuiet) {
                    reader.settle(size, request.progress());
                }
                readProfiles(isQuiet);
            }
            request.progress().accept(size);
            return ended;
        }

        /** A profiler's tables take many lines, so they are read once the log has stopped. */
        private void readProfiles(boolean hasStopped) throws IOException {
            long found = parser.takeProfile();
            profileAt = profileAt < 0 ? found : profileAt;
            if (profileAt >= 0 && hasStopped) {
                PrintedTables.read(bytes, profileAt, request, rank -> new ProfileWriter(builder, kernels, rank));
                profileAt = -1;
            }
        }
    }
}
