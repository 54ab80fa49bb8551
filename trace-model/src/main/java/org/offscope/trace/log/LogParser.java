package org.offscope.trace.log;

import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.TextPosition;
import org.offscope.trace.log.Token.Plain;

/** Deals the lines of a log out to the processes that wrote them, and undoes what concurrent writes did to them. */
final class LogParser {
    private final EventWriter writer;
    private final Kernels kernels;
    private final int rankOfFile;
    private final Map<Integer, Source> sources = new LinkedHashMap<>();
    private final Set<Integer> testNumbers = new HashSet<>();
    private final LineFetcher fetcher = new LineFetcher(() -> false);
    private final LaunchLines launchLines = new LaunchLines();

    private Source source;
    private long position;
    private boolean hasOffloadOutput;

    /** A prefix whose body is no runtime's. If a bare body comes next, the program had only written in between. */
    private @Nullable Doubt doubt;

    private record Source(int label, ProcessParser parser, Mender mender) {}

    private record Doubt(Source source, Line line, long position) {}

    LogParser(EventWriter writer, Kernels kernels, int rankOfFile) {
        this.writer = writer;
        this.kernels = kernels;
        this.rankOfFile = rankOfFile;
        source = source(Wrappers.NO_LABEL);
    }

    boolean hasLaunchLines() {
        return launchLines.exist();
    }

    boolean hasOffloadOutput() {
        return hasOffloadOutput;
    }

    /** Looks in lines that are still to be parsed for any that tell of launches better than regions do. */
    void preview(Batch batch) {
        for (int i = 0; i < batch.size() && !launchLines.exist(); i++) {
            launchLines.see(batch.line(i).token());
        }
    }

    void parse(Batch batch, int text, LogBytes log, long limit) throws IOException {
        preview(batch);
        for (int i = 0; i < batch.size(); i++) {
            Line line = batch.line(i);
            moveTo(text, batch.offset(i));
            if (!repeats(line, batch.label(i))) {
                parse(line, batch.label(i), batch.offset(i), log, limit);
            }
        }
    }

    private void moveTo(int text, long offset) {
        position = TextPosition.pack(text, offset);
        writer.moveTo(position);
    }

    /** The short way, which most lines of a large log take: nothing is pending and an equal line came just before. */
    private boolean repeats(Line line, int label) {
        return label == source.label()
                && doubt == null
                && !source.mender().isWaiting()
                && source.parser().repeat(line);
    }

    private void parse(Line line, int label, long offset, LogBytes log, long limit) throws IOException {
        // Programs number their own lines too, and each number must not become a process. The second half of a cut line
        // may also start with a number.
        boolean falseLabel = label != source.label()
                && line.token() == Plain.OUTPUT
                && line.oddity() == null
                && !sources.containsKey(label);
        if (label != source.label() && !falseLabel) {
            source = source(label);
        }
        if (line.oddity() != null || line.prefixes() > 1 || source.mender().isWaiting()) {
            deliver(untangle(line, () -> {
                fetcher.fetch(log, offset, limit);
                return falseLabel ? fetcher.wrappedText() : fetcher.text();
            }));
        } else {
            deliver(line);
        }
    }

    /** As {@link #parse}, for a last line without a line end, which may have lost the end of a kernel's name. */
    void parseCut(Line line, int label, int text, long offset, LogBytes log, long limit) throws IOException {
        Line whole = line;
        if (line.token() instanceof Token.Launch launch && launch.symbol() != null) {
            launchLines.see(launch);
            if (launch.teller() == Teller.KERNEL_TRACE) {
                String symbol = kernels.complete(launch.symbol());
                whole = Line.on(line.device(), new Token.Launch(launch.teller(), symbol, null, launch.shape()));
            }
        }
        moveTo(text, offset);
        parse(whole, label, offset, log, limit);
    }

    private Line untangle(Line line, Mender.LineText text) throws IOException {
        if (line.prefixes() > 1) {
            writer.builder().notice(LogNotes.TORN_NOTICE);
        }
        Line.Oddity oddity = line.oddity();
        if (oddity != null && oddity.label() != Wrappers.NO_LABEL) {
            source = source(oddity.label());
        }
        if (oddity != null && oddity.blanks() > 0) {
            nameBlanks(oddity.blanks());
        }
        return source.mender().mend(line, text);
    }

    /** Names a runaway indent whose line has not ended, and may never. */
    void nameBlanks(long count, int text, long offset) {
        moveTo(text, offset);
        nameBlanks(count);
    }

    private void nameBlanks(long count) {
        int before = writer.builder().size();
        writer.blanks(source.parser().lane(Line.OUTPUT), count);
        hasOffloadOutput |= writer.builder().size() > before;
    }

    private void deliver(Line line) {
        Token token = line.token();
        if (token == Plain.OUTPUT) {
            return;
        }
        if (token instanceof Token.TestStart start) {
            testNumbers.add(start.number());
            return;
        }
        if (doubt != null) {
            resolveDoubt(doubt, line.prefixes() == 0 && isInfoBody(token));
        }
        hasOffloadOutput |= token != Plain.CHATTER;
        if (token == Plain.NOT_UNDERSTOOD && line.prefixes() > 0) {
            doubt = new Doubt(source, line, position);
        } else {
            source.parser().accept(line);
        }
    }

    private static boolean isInfoBody(Token token) {
        return !(token instanceof Token.Call || token instanceof Token.Failure || token == Plain.NOT_UNDERSTOOD);
    }

    private void resolveDoubt(Doubt open, boolean bodyFollows) {
        doubt = null;
        if (bodyFollows) {
            open.source().parser().lane(open.line());
            return;
        }
        writer.moveTo(open.position());
        open.source().parser().accept(open.line());
        writer.moveTo(position);
    }

    /** No more lines are in sight, though some may come later. */
    void settle() {
        writer.moveTo(position);
        if (doubt != null) {
            resolveDoubt(doubt, false);
        }
        sources.values().forEach(each -> each.parser().settle());
    }

    private Source source(int label) {
        Source known = sources.get(label);
        if (known == null) {
            int rank = label == Wrappers.NO_LABEL || testNumbers.contains(label) ? rankOfFile : Wrappers.rank(label);
            known = new Source(label, new ProcessParser(writer, kernels, rank, launchLines), new Mender());
            sources.put(label, known);
        }
        return known;
    }
}
