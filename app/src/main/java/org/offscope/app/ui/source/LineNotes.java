package org.offscope.app.ui.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.Violation;
import org.offscope.trace.findings.Evidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Severity;

/**
 * What is written beside the lines of a file: the values of variables above a stop, and the findings.
 *
 * @param values by line, from 1
 */
record LineNotes(Map<Integer, String> values, Map<Integer, List<Finding>> findings) {
    static final LineNotes NONE = new LineNotes(Map.of(), Map.of());

    private static final int LINES_BACK = 40;
    private static final int LONGEST_VALUE = 24;
    private static final Pattern NAME = Pattern.compile("(?<![\\w.>])[A-Za-z_]\\w*");
    private static final Pattern FUNCTION_END = Pattern.compile("}.*|(?i:\\s*end\\s+(subroutine|function)\\b.*)");

    /** Each variable stands once, on the last line up to the stop that names it. Pointers and arrays say too little there. */
    static Map<Integer, String> valuesOf(List<String> lines, Stop stop) {
        Map<Integer, String> notes = new HashMap<>();
        Map<String, String> left = new HashMap<>(stop.values());
        left.values()
                .removeIf(value -> value.length() > LONGEST_VALUE || value.startsWith("0x") || value.startsWith("<"));
        for (int line = Math.min(stop.line(), lines.size()); line > Math.max(0, stop.line() - LINES_BACK); line--) {
            if (line < stop.line() && FUNCTION_END.matcher(lines.get(line - 1)).matches()) {
                break;
            }
            for (MatchResult name : NAME.matcher(lines.get(line - 1).replaceFirst("//.*", ""))
                    .results()
                    .toList()) {
                String value = left.remove(name.group());
                if (value != null) {
                    notes.merge(line, name.group() + " = " + value, (before, more) -> before + ", " + more);
                }
            }
        }
        return notes;
    }

    /** Errors and warnings, on their own lines and on those of the accesses that they cite. */
    static Map<Integer, List<Finding>> findingsOf(List<Finding> all, Trace trace, Predicate<SourceLocation> isHere) {
        Map<Integer, List<Finding>> notes = new HashMap<>();
        for (Finding finding : all) {
            Stream<SourceLocation> cited = finding.evidence().stream()
                    .flatMap(each -> each instanceof Evidence.Event found
                                    && trace.factOf(found.event()) instanceof Violation violation
                            ? Stream.concat(Stream.of(violation.access()), Stream.ofNullable(violation.other()))
                            : Stream.empty())
                    .flatMap(access -> Stream.ofNullable(access.place()));
            Stream.concat(Stream.ofNullable(finding.location()), cited)
                    .filter(place -> finding.severity() != Severity.NOTE && isHere.test(place))
                    .map(SourceLocation::line)
                    .distinct()
                    .forEach(line ->
                            notes.computeIfAbsent(line, _ -> new ArrayList<>()).add(finding));
        }
        return notes;
    }

    Stream<Integer> lines() {
        return Stream.concat(values.keySet().stream(), findings.keySet().stream());
    }
}
