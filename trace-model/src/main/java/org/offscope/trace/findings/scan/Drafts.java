package org.offscope.trace.findings.scan;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Step;

/** One rule's drafts of one wording: one for each variable and place, whatever the rank, thread or address. */
public final class Drafts {
    private final Rule rule;
    private final Trace trace;
    private final Map<Key, Draft> drafts = new LinkedHashMap<>();

    /** Variables without names are told apart by their place among the clauses, or else by their order of size. */
    private record Key(
            @Nullable String variable, int which, @Nullable SourceLocation place, int kernel) {}

    Drafts(Rule rule, Trace trace) {
        this.rule = rule;
        this.trace = trace;
    }

    /** The draft for a variable at the construct in which {@code event} happened. */
    public Draft of(@Nullable String variable, long bytes, int event) {
        SourceLocation place = Step.placeOf(trace, event);
        int kernel = place == null ? kernelAround(event) : Events.NONE;
        Key key = new Key(variable, variable == null ? which(bytes, event) : 0, place, kernel);
        Draft draft = drafts.get(key);
        if (draft == null) {
            draft = new Draft(rule, variable, place)
                    .in(kernel == Events.NONE ? null : trace.kernels().get(kernel));
            int parent = trace.events().id(Column.PARENT, event);
            draft.isUpdate = parent != Events.NONE
                    && trace.events().kind(parent) == EventKind.REGION
                    && trace.events().get(Column.DETAIL, parent) == Construct.UPDATE.ordinal();
            drafts.put(key, draft);
        }
        return draft;
    }

    public Draft of(Buffer buffer, int event) {
        return of(buffer.name(), buffer.bytes(), event);
    }

    /** Counts a needless copy, and cites it and the one before it in these roles. */
    public Draft count(Transfer transfer, String role, String roleBefore) {
        return of(transfer.range(), transfer.event())
                .repeat(transfer.range().bytes())
                .addTimeOf(trace, transfer.event())
                .cite(role, transfer.event())
                .cite(roleBefore, transfer.previous());
    }

    private int which(long bytes, int event) {
        boolean isItem = trace.events().kind(event) == EventKind.MAP_ITEM
                && !trace.runs().isEmpty();
        return isItem ? trace.events().id(Column.PARENT, event) - event : Long.numberOfLeadingZeros(bytes);
    }

    private int kernelAround(int event) {
        int own = trace.events().id(Column.KERNEL, event);
        int parent = trace.events().id(Column.PARENT, event);
        return own != Events.NONE || parent == Events.NONE
                ? own
                : trace.events().id(Column.KERNEL, parent);
    }

    /** The drafts in which something was counted. */
    public Stream<Draft> stream() {
        return drafts.values().stream().filter(draft -> draft.count() > 0);
    }
}
