package org.offscope.trace.importer;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.LinePrefixes;
import org.offscope.trace.profile.PrintedProfiles;
import org.offscope.trace.profile.ProfileWriter;

/** Deals the lines of a log, from its first table of a profiler on, to the ranks that printed them. */
final class PrintedTables {
    private static final int LONGEST_LINE = 1 << 16;

    private PrintedTables() {}

    static void read(InputBytes bytes, long from, Importer.Request request, IntFunction<ProfileWriter> writerOfRank)
            throws IOException {
        Map<Integer, PrintedProfiles> ranks = new LinkedHashMap<>();
        MemorySegment text = bytes.mapped();
        for (long start = from, end; start < text.byteSize(); start = end + 1) {
            end = start;
            while (end < text.byteSize() && text.get(ValueLayout.JAVA_BYTE, end) != '\n') {
                end++;
            }
            byte[] line =
                    text.asSlice(start, Math.min(end - start, LONGEST_LINE)).toArray(ValueLayout.JAVA_BYTE);
            LinePrefixes prefixes = new LinePrefixes(line, line.length);
            String bare = new Cursor(line, prefixes.strip(0), line.length).text();
            int rank = prefixes.label() == LinePrefixes.NO_LABEL ? request.rank() : LinePrefixes.rank(prefixes.label());
            ranks.computeIfAbsent(rank, _ -> new PrintedProfiles(bytes.name(), writerOfRank.apply(rank)))
                    .accept(bare.replace("\uFEFF", ""));
            request.waiting();
        }
        ranks.values().forEach(PrintedProfiles::finish);
    }
}
