package org.offscope.app.ui.common;

import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.image.ExecMode;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.MapType;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TextPosition;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.Units;
import org.offscope.trace.calls.RuntimeFunction;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.text.TextRows;

/** An event in words. What its source does not tell is an empty string. */
public record EventText(Trace trace, int event) {
    /** What happened. */
    public EventKind kind() {
        return trace.events().kind(event);
    }

    /** What it happened to: a kernel, a variable, a function or a message. */
    public String subject() {
        TracedKernel kernel = trace.kernelOf(event);
        String name = trace.nameOf(event);
        return switch (kind()) {
            case LAUNCH, FALLBACK -> kernel != null ? kernel.label() : "";
            case REGION -> construct() + (kernel != null ? " " + kernel.label() : "");
            case CALL -> name != null ? RuntimeFunction.nameIn(name) : "";
            case DEBUG_KIND -> new DebugKind((int) value(Column.DETAIL)).describe();
            case OUTPUT, NOT_UNDERSTOOD -> line();
            case MAPPING_FOUND -> Objects.requireNonNullElse(Buffer.nameAt(trace, event), address(Column.HOST_ADDRESS));
            default -> name != null ? name : address(Column.HOST_ADDRESS);
        };
    }

    /** The few facts that matter most for its kind. */
    public String details() {
        if (trace.factOf(event) instanceof Fact.Total total) {
            return total.count() == 0 ? "a total" : "the total of " + Units.count(total.count());
        }
        boolean detailed = has(Column.DETAIL);
        return switch (kind()) {
            case LAUNCH -> launchDetails();
            case MAP_ITEM -> detailed ? new MapType(value(Column.DETAIL)).describe() : "";
            case CALL -> detailed ? "level " + value(Column.DETAIL) : "";
            case ALLOCATE, MAPPING_FOUND, TABLE_ROW -> has(Column.REFERENCES) ? "count " + references() : "";
            default -> "";
        };
    }

    private String launchDetails() {
        StringJoiner facts = new StringJoiner(", ");
        if (has(Column.BLOCKS) || has(Column.THREADS)) {
            facts.add(grid(Column.BLOCKS, Column.THREADS));
        } else if (value(Column.REQUESTED_BLOCKS) > 0 || value(Column.REQUESTED_THREADS) > 0) {
            facts.add("asked for " + grid(Column.REQUESTED_BLOCKS, Column.REQUESTED_THREADS));
        }
        ExecMode mode = mode();
        if (mode != null) {
            facts.add(mode.id());
        }
        return facts.toString();
    }

    /** Such as {@code 4 × 64}: blocks, then threads in each. */
    public String grid(Column blocks, Column threads) {
        return has(blocks) || has(threads) ? extent(blocks) + " × " + extent(threads) : "";
    }

    private String extent(Column column) {
        if (!has(column)) {
            return "?";
        }
        return value(column) > 0 ? Units.count(value(column)) : "any";
    }

    /** The mode that a launch was reported with. */
    public @Nullable ExecMode mode() {
        return kind() == EventKind.LAUNCH && has(Column.DETAIL) ? ExecMode.fromFlags((int) value(Column.DETAIL)) : null;
    }

    /** A mapping's reference count and how this event changed it. */
    public String references() {
        if (!has(Column.REFERENCES)) {
            return "";
        }
        long count = value(Column.REFERENCES);
        String text = count == Events.INFINITE_REFERENCES ? "infinite" : Long.toString(count);
        boolean changed = kind() == EventKind.MAPPING_FOUND && has(Column.DETAIL) && value(Column.DETAIL) != 0;
        return changed ? text + (value(Column.DETAIL) > 0 ? " (+1)" : " (−1)") : text;
    }

    /** Its size. */
    public String bytes() {
        return has(Column.BYTES) ? Units.bytes(value(Column.BYTES)) : "";
    }

    /** How long it took. */
    public String duration() {
        return has(Column.DURATION_NANOS) ? Units.duration(value(Column.DURATION_NANOS)) : "";
    }

    /** One of its addresses. */
    public String address(Column column) {
        return has(column) ? Units.address(value(column)) : "";
    }

    /** Its file and line. */
    public String place() {
        SourceLocation location = trace.locationOf(event);
        return location != null ? location.label() : "";
    }

    /** Its rank, device and thread. */
    public String lane() {
        return trace.laneOf(event).describe();
    }

    /** The line that told of it. */
    public String line() {
        TextPosition position = trace.positionOf(event);
        if (position == null) {
            return "";
        }
        TextRows rows = new TextRows(trace.texts().get(position.text()).bytes());
        return rows.text(rows.rowAt(position.offset()));
    }

    private String construct() {
        return has(Column.DETAIL) ? Construct.of(value(Column.DETAIL)).title() : "";
    }

    private boolean has(Column column) {
        return value(column) != Events.ABSENT;
    }

    private long value(Column column) {
        return trace.events().get(column, event);
    }
}
