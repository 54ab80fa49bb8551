package org.offscope.trace.query;

import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;

/**
 * Events of some kinds that match every word of {@code text}. A word matches, in any case, part of an event's name,
 * kernel, {@code file:line} or kind; {@code rank:N}, {@code device:N} and {@code thread:N} match its lane.
 */
public record EventFilter(Set<EventKind> kinds, String text) {
    /** Lets every event pass. */
    public static final EventFilter ALL = new EventFilter(EnumSet.allOf(EventKind.class), "");

    public EventFilter {
        kinds = Set.copyOf(kinds);
        text = text.strip().toLowerCase(Locale.ROOT);
    }

    /** A test of event indexes, for one thread. It compares each distinct string once. */
    public IntPredicate on(Trace trace) {
        Set<EventKind> wanted = EnumSet.noneOf(EventKind.class);
        wanted.addAll(kinds);
        IntPredicate test = event -> wanted.contains(trace.events().kind(event));
        for (String word : text.split("\\s+", -1)) {
            if (!word.isEmpty()) {
                test = test.and(matching(trace, word));
            }
        }
        return test;
    }

    private static IntPredicate matching(Trace trace, String word) {
        if (word.matches("(rank|device|thread):\\d+")) {
            return column(trace, Column.LANE, trace.lanes(), EventFilter::words, word + " ");
        }
        return column(trace, Column.NAME, trace.strings(), Function.identity(), word)
                .or(column(trace, Column.KERNEL, trace.kernels(), EventFilter::words, word))
                .or(column(trace, Column.LOCATION, trace.locations(), SourceLocation::label, word))
                .or(column(trace, Column.KIND, List.of(EventKind.values()), EventKind::title, word));
    }

    private static String words(Lane lane) {
        return "rank:" + lane.rank() + " device:" + lane.device() + " thread:" + lane.thread() + " ";
    }

    private static String words(TracedKernel kernel) {
        return kernel.name() == null
                ? kernel.label()
                : kernel.label() + " " + kernel.name().symbol();
    }

    private static <T> IntPredicate column(
            Trace trace, Column column, List<T> table, Function<T, String> textOf, String word) {
        BitSet compared = new BitSet();
        BitSet matches = new BitSet();
        return event -> {
            int id = trace.events().id(column, event);
            if (id == Events.NONE) {
                return false;
            }
            if (!compared.get(id)) {
                compared.set(id);
                matches.set(
                        id, textOf.apply(table.get(id)).toLowerCase(Locale.ROOT).contains(word));
            }
            return matches.get(id);
        };
    }
}
