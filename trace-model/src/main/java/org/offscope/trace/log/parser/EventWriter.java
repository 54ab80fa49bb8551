package org.offscope.trace.log.parser;

import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.token.CachedLocation;
import org.offscope.trace.log.token.CachedName;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.Token;

/** Adds events at the line being parsed, and leaves out the values that it does not tell. */
public final class EventWriter {
    private final TraceBuilder builder;
    private final Set<Aspect> told = EnumSet.noneOf(Aspect.class);
    private final RecentEvents recent = new RecentEvents();
    private long position = Events.ABSENT;

    public EventWriter(TraceBuilder builder) {
        this.builder = builder;
    }

    public TraceBuilder builder() {
        return builder;
    }

    RecentEvents recent() {
        return recent;
    }

    long position() {
        return position;
    }

    public void moveTo(long packedTextPosition) {
        position = packedTextPosition;
    }

    public int add(EventKind kind, int lane, int parent) {
        int event = builder.add(kind, lane);
        put(Column.TEXT_POSITION, event, position);
        link(Column.PARENT, event, parent);
        return event;
    }

    public void put(Column column, int event, long value) {
        if (value != Events.ABSENT) {
            builder.set(column, event, value);
        }
    }

    /** Sets a column of ids or event indexes. */
    public void link(Column column, int event, int id) {
        if (id != Events.NONE) {
            builder.set(column, event, id);
        }
    }

    void name(int event, @Nullable CachedName name) {
        if (name != null) {
            builder.set(Column.NAME, event, name.id(builder));
        }
    }

    public void place(int event, @Nullable CachedLocation place) {
        if (place != null) {
            builder.set(Column.LOCATION, event, place.id(builder));
        }
    }

    void memory(int event, long host, long device, long bytes) {
        put(Column.HOST_ADDRESS, event, host);
        put(Column.DEVICE_ADDRESS, event, device);
        put(Column.BYTES, event, bytes);
    }

    int note(int lane, int parent, Token.Note note) {
        int event = add(EventKind.NOTE, lane, parent);
        name(event, note.text());
        if (note.fact() != null) {
            builder.set(Column.FACT, event, builder.fact(note.fact()));
        }
        return event;
    }

    public int call(Token.Call call, int lane, int parent) {
        int event = add(EventKind.CALL, lane, parent);
        name(event, call.signature());
        place(event, call.place());
        put(Column.DETAIL, event, call.level());
        tell(Aspect.CALLS);
        return event;
    }

    public void assertion(int lane, int parent, Token.Assertion assertion) {
        int event = add(EventKind.ASSERTION, lane, parent);
        name(event, assertion.message());
        place(event, assertion.place());
    }

    /** Names a long run of blanks, unless it may just as well be the program's own. */
    public void blanks(int lane, long count) {
        if (count >= Line.KEPT_BYTES || (count > 0 && told.contains(Aspect.CALLS))) {
            int event = note(
                    lane, Events.NONE, new Token.Note(new CachedName("Runaway indent"), Fact.Remark.RUNAWAY_INDENT));
            put(Column.BYTES, event, count);
            builder.notice(LogNotes.RUNAWAY_NOTICE);
        }
    }

    public void tell(Aspect aspect) {
        if (told.add(aspect)) {
            builder.tell(aspect);
        }
    }
}
