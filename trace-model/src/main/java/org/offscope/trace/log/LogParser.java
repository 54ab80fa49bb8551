package org.offscope.trace.log;

import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.TextPosition;
import org.offscope.trace.log.parser.EventWriter;
import org.offscope.trace.log.parser.Kernels;
import org.offscope.trace.log.parser.LaunchLines;
import org.offscope.trace.log.parser.LogNotes;
import org.offscope.trace.log.parser.ProcessParser;
import org.offscope.trace.log.token.FailureRole;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LinePrefixes;
import org.offscope.trace.log.token.LineRole;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;

/** Deals the lines of a log out to the processes that wrote them, and undoes what concurrent writes did to them. */
public final class LogParser {
    private static final Set<FailureRole> MAY_BE_NO_FAILURE =
            Set.of(FailureRole.SUSPECT, FailureRole.DRIVER, FailureRole.DETAIL);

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
    private @Nullable LonePrefix lonePrefix;

    private @Nullable WrappedFailure wrapped;
    private long profileAt = -1;

    private record Source(int label, ProcessParser parser, TornLineJoiner joiner) {}

    private record LonePrefix(Source source, Line line, long position) {}

    public LogParser(EventWriter writer, Kernels kernels, int rankOfFile) {
        this.writer = writer;
        this.kernels = kernels;
        this.rankOfFile = rankOfFile;
        source = source(LinePrefixes.NO_LABEL);
    }

    boolean hasLaunchLines() {
        return launchLines.exist();
    }

    /** Where the first of a profiler's tables began since this was last asked, or -1. */
    public long takeProfile() {
        long offset = profileAt;
        profileAt = -1;
        return offset;
    }

    boolean hasOffloadOutput() {
        return hasOffloadOutput;
    }

    /** Looks in lines that are still to be parsed for any that tell of launches better than regions do. */
    void preview(TokenBatch batch) {
        for (int i = 0; i < batch.size() && !launchLines.exist(); i++) {
            launchLines.see(batch.line(i).token());
        }
    }

    void parse(TokenBatch batch, int text, LogBytes log, long limit) throws IOException {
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
                && lonePrefix == null
                && wrapped == null
                && !source.joiner().isWaiting()
                && source.parser().repeat(line);
    }

    private void parse(Line line, int label, long offset, LogBytes log, long limit) throws IOException {
        if (wrapped != null && line.token() == Plain.OUTPUT) {
            fetcher.fetch(log, offset, limit);
            wrapped = wrapped.goOn(fetcher.text(), source.parser());
        } else if (line.token() instanceof Token.FailureLine report && !MAY_BE_NO_FAILURE.contains(report.role())) {
            fetcher.fetch(log, offset, limit);
            wrapped = WrappedFailure.of(fetcher.text(), report.failure());
        } else {
            wrapped = null;
        }
        if (line.token() == Plain.PROFILE && profileAt < 0) {
            profileAt = offset;
        }
        // Programs number their own lines too, and each number must not become a process. The second half of a cut line
        // may also start with a number.
        boolean falseLabel = label != source.label()
                && line.token() == Plain.OUTPUT
                && line.irregularity() == null
                && !sources.containsKey(label);
        if (label != source.label() && !falseLabel) {
            source = source(label);
        }
        if (line.irregularity() != null
                || line.prefixes() > 1
                || source.joiner().isWaiting()) {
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
            if (launch.lineRole() == LineRole.KERNEL_TRACE) {
                String symbol = kernels.complete(launch.symbol());
                whole = Line.on(line.device(), new Token.Launch(launch.lineRole(), symbol, null, launch.shape()));
            }
        }
        moveTo(text, offset);
        parse(whole, label, offset, log, limit);
    }

    private Line untangle(Line line, TornLineJoiner.LineText text) throws IOException {
        if (line.prefixes() > 1) {
            writer.builder().markTorn(LogNotes.TORN_NOTICE);
        }
        Line.Irregularity irregularity = line.irregularity();
        if (irregularity != null && irregularity.label() != LinePrefixes.NO_LABEL) {
            source = source(irregularity.label());
        }
        if (irregularity != null && irregularity.blanks() > 0) {
            nameBlanks(irregularity.blanks());
        }
        return source.joiner().join(line, text);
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
        if (lonePrefix != null) {
            resolveLonePrefix(lonePrefix, line.prefixes() == 0 && isInfoBody(token));
        }
        hasOffloadOutput |= token != Plain.CHATTER && !(token instanceof Token.FailurePlace);
        if (token == Plain.NOT_UNDERSTOOD && line.prefixes() > 0) {
            lonePrefix = new LonePrefix(source, line, position);
        } else {
            source.parser().accept(line);
        }
    }

    private static boolean isInfoBody(Token token) {
        return !(token instanceof Token.Call || token instanceof Token.FailureLine || token == Plain.NOT_UNDERSTOOD);
    }

    private void resolveLonePrefix(LonePrefix open, boolean bodyFollows) {
        lonePrefix = null;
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
        if (lonePrefix != null) {
            resolveLonePrefix(lonePrefix, false);
        }
        sources.values().forEach(each -> each.parser().settle());
    }

    private Source source(int label) {
        Source known = sources.get(label);
        if (known == null) {
            int rank = label == LinePrefixes.NO_LABEL || testNumbers.contains(label)
                    ? rankOfFile
                    : LinePrefixes.rank(label);
            known = new Source(label, new ProcessParser(writer, kernels, rank, launchLines), new TornLineJoiner());
            sources.put(label, known);
        }
        return known;
    }
}
