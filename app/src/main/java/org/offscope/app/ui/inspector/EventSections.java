package org.offscope.app.ui.inspector;

import java.util.Objects;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.common.EventText;
import org.offscope.image.ExecMode;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.TextPosition;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.calls.RuntimeFunction;
import org.offscope.trace.memory.Buffer;

/** What the inspector says of things in the trace. */
final class EventSections {
    private static final int MAX_MAP_ITEMS = 64;

    private EventSections() {}

    static InspectorSection event(Trace trace, int event) {
        EventText text = new EventText(trace, event);
        InspectorSection.Builder facts = new InspectorSection.Builder();
        long detail = trace.events().get(Column.DETAIL, event);
        switch (text.kind()) {
            case CALL -> {
                String name = text.subject();
                facts.add("Function", name, Objects.requireNonNullElse(RuntimeFunction.meaningOf(name), ""))
                        .add("Signature", Objects.requireNonNullElse(trace.nameOf(event), ""))
                        .add(
                                "DebugIndentionLevel",
                                detail == Events.ABSENT ? "lost in a runaway indent" : Long.toString(detail),
                                "The printed indent divided by two.");
            }
            case LAUNCH -> {
                ExecMode mode = text.mode();
                facts.add("Kernel", text.subject())
                        .add("Grid", text.grid(Column.BLOCKS, Column.THREADS), "Blocks × threads in each, as launched.")
                        .add(
                                "Asked for",
                                text.grid(Column.REQUESTED_BLOCKS, Column.REQUESTED_THREADS),
                                "num_teams × thread_limit; the runtime may give less.")
                        .add(
                                "Mode",
                                mode == null ? "" : mode.id(),
                                "As the runtime says; the host plugin always says generic.");
            }
            case MAP_ITEM -> facts.add("Expression", text.subject()).add("Map type", text.details());
            default -> facts.add("What", text.subject());
        }
        facts.add("Size", exactBytes(trace.events().get(Column.BYTES, event)))
                .add("Host address", text.address(Column.HOST_ADDRESS))
                .add("Device address", text.address(Column.DEVICE_ADDRESS))
                .add(
                        "References",
                        text.references(),
                        "Data is copied in only as this leaves 0, and back as it returns to 0.")
                .add(
                        "Duration",
                        text.duration(),
                        "On the host's clock. A GPU may still be at work when the call returns.")
                .add("Source", text.place())
                .add("Where", text.lane());
        TextPosition position = trace.positionOf(event);
        String source = position == null
                ? ""
                : "Read at byte " + Units.count(position.offset()) + " of "
                        + UserText.fileName(trace.texts().get(position.text()).name());
        return facts.build(text.kind().title() + " · event " + Units.count(event), source);
    }

    /** The map clauses of a region. Its items follow it, though other threads' events may lie among them. */
    static InspectorSection mapItems(Trace trace, int region) {
        Events events = trace.events();
        InspectorSection.Builder facts = new InspectorSection.Builder();
        int end = (int) Math.min(events.size(), region + 1L + 4 * MAX_MAP_ITEMS);
        for (int event = region + 1; event < end; event++) {
            if (events.kind(event) == EventKind.MAP_ITEM && events.id(Column.PARENT, event) == region) {
                EventText item = new EventText(trace, event);
                facts.add(item.subject(), item.details() + (item.bytes().isEmpty() ? "" : ", " + item.bytes()));
            }
        }
        return facts.build("Map clauses", "");
    }

    static InspectorSection buffer(Buffer buffer) {
        return new InspectorSection.Builder()
                .add("Name", buffer.label())
                .add("Size", exactBytes(buffer.bytes()))
                .add("Host address", Units.address(buffer.hostAddress()))
                .add("Rank", buffer.rank() == Lane.UNKNOWN ? "" : Integer.toString(buffer.rank()))
                .build("Buffer", "Its events are lit in the table and the timeline. Escape lets go of it.");
    }

    private static String exactBytes(long bytes) {
        if (bytes == Events.ABSENT) {
            return "";
        }
        return bytes < 1024 ? Units.bytes(bytes) : Units.bytes(bytes) + " (" + Units.count(bytes) + ")";
    }
}
