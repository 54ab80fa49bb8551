package org.offscope.virtual.inspect;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.source.SourceLine;

/** The instructions at which threads arrive on a source line. */
final class LineStarts {
    private static final SourceLine NONE = new SourceLine("", 0);
    private static final SourceLine SEVERAL = new SourceLine("", -1);

    private LineStarts() {}

    /** Each that can be reached from another line. The instructions before {@code entry} count as having none. */
    static BitSet all(Code code, int entry) {
        BitSet starts = new BitSet();
        @Nullable SourceLine[] before = new SourceLine[code.length()];
        Deque<Integer> open = new ArrayDeque<>(List.of(entry));
        before[entry] = NONE;
        while (!open.isEmpty()) {
            int at = open.pop();
            SourceLine own = code.sourceAt(at);
            starts.set(at, own != null && !own.equals(before[at]));
            SourceLine after = own != null ? own : Objects.requireNonNull(before[at]);
            for (int next : code.successors(at)) {
                SourceLine merged = before[next] == null || after.equals(before[next]) ? after : SEVERAL;
                if (!merged.equals(before[next])) {
                    before[next] = merged;
                    open.push(next);
                }
            }
        }
        return starts;
    }

    /**
     * Where a condition is asked: once for each run of the user's statement. The compiler's code around a region's loop has the lines of
     * that loop, and no value for its index.
     */
    static BitSet forConditions(SourceMap image, Code code, BitSet onLines) {
        FunctionMap function = image.of(code);
        BitSet starts = oncePerRun(code, function.entry());
        starts.and(onLines);
        Map<SourceLine, Integer> indexStores = function.indexStores();
        for (int at : starts.stream().toArray()) {
            SourceLine line = Objects.requireNonNull(code.sourceAt(at));
            Integer store = indexStores.get(line);
            if (store != null) {
                starts.set(at, at > store && function.isUsersCode(at));
                starts.set(store + 1);
            } else if (function.isOutlined()) {
                starts.set(at, !image.startsLoop(line) && (function.isUsersCode(at) || !function.isOnLastLine(at)));
            }
        }
        return starts;
    }

    /** One for each run of a statement: not again when its code comes back from a continuation line, but for each turn of a loop on one line. */
    private static BitSet oncePerRun(Code code, int entry) {
        BitSet starts = all(code, entry);
        Set<SourceLine> passed = new HashSet<>();
        for (int at = entry; at < code.length(); at++) {
            SourceLine line = code.sourceAt(at);
            if (starts.get(at) && line != null && !passed.add(line)) {
                starts.clear(at);
            }
            for (int next : code.successors(at)) {
                if (next != at + 1) {
                    passed.clear();
                }
                if (next <= at && isAllOn(code, next, at)) {
                    starts.set(next);
                }
            }
        }
        return starts;
    }

    private static boolean isAllOn(Code code, int first, int last) {
        SourceLine line = code.sourceAt(first);
        return line != null
                && IntStream.rangeClosed(first, last)
                        .mapToObj(code::sourceAt)
                        .allMatch(each -> each == null || each.equals(line));
    }
}
