package org.offscope.trace.export;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ExecMode;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.MapType;
import org.offscope.trace.Progress;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TextPosition;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.query.TimeOrigin;

/** Turns events into the {@link ExportField}s that every format shares. */
final class EventFields {
    private static final int MAX_LINE_BYTES = 4096;
    private static final List<String> KIND_IDS = Arrays.stream(EventKind.values())
            .map(kind -> kind.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();

    /** Hears the fields that an event has, in the order of {@link ExportField}. */
    interface Sink {
        void number(ExportField field, long value);

        void text(ExportField field, String value);
    }

    private final Trace trace;
    private final Events events;
    private final int size;
    private final long zeroNanos;

    EventFields(Trace trace) {
        this.trace = trace;
        this.events = trace.events();
        this.size = events.size();
        // Times count from the earliest, since a clock's own reading has more digits than a spreadsheet keeps.
        this.zeroNanos = new TimeOrigin(trace).update(Progress.NONE);
    }

    /** How many events the trace held when the export began. */
    int size() {
        return size;
    }

    String kindId(int event) {
        return KIND_IDS.get(events.kind(event).ordinal());
    }

    void tell(int event, Sink sink) {
        EventKind kind = events.kind(event);
        sink.number(ExportField.EVENT, event);
        sink.text(ExportField.KIND, kindId(event));
        Lane lane = trace.laneOf(event);
        lanePart(sink, ExportField.RANK, lane.rank());
        lanePart(sink, ExportField.DEVICE, lane.device());
        lanePart(sink, ExportField.THREAD, lane.thread());
        number(sink, ExportField.PARENT, Column.PARENT, event);
        long nanos = events.get(Column.START_NANOS, event);
        if (nanos != Events.ABSENT) {
            sink.number(ExportField.START_NANOS, nanos - zeroNanos);
        }
        number(sink, ExportField.DURATION_NANOS, Column.DURATION_NANOS, event);
        tellNames(event, kind, sink);
        address(sink, ExportField.HOST_ADDRESS, Column.HOST_ADDRESS, event);
        address(sink, ExportField.DEVICE_ADDRESS, Column.DEVICE_ADDRESS, event);
        number(sink, ExportField.BYTES, Column.BYTES, event);
        tellDetails(event, kind, sink);
        if (trace.isSimulated()) {
            sink.number(ExportField.SIMULATED, 1);
        }
    }

    private void tellNames(int event, EventKind kind, Sink sink) {
        boolean isLine = kind == EventKind.OUTPUT || kind == EventKind.NOT_UNDERSTOOD;
        String name = isLine ? lineOf(event) : trace.nameOf(event);
        if (name != null) {
            sink.text(ExportField.NAME, name);
        }
        TracedKernel kernel = trace.kernelOf(event);
        if (kernel != null && kernel.name() != null) {
            sink.text(ExportField.KERNEL, kernel.name().symbol());
        }
        SourceLocation location = trace.locationOf(event);
        location = location == null && kernel != null ? kernel.location() : location;
        if (location != null) {
            sink.text(ExportField.FILE, location.file());
            sink.number(ExportField.LINE, location.line());
        }
    }

    private void tellDetails(int event, EventKind kind, Sink sink) {
        long detail = events.get(Column.DETAIL, event);
        EventKind detailed = detail == Events.ABSENT ? null : kind;
        if (detailed == EventKind.REGION) {
            sink.text(ExportField.CONSTRUCT, Construct.of(detail).title());
        } else if (detailed == EventKind.MAP_ITEM) {
            sink.text(ExportField.MAP_TYPE, new MapType(detail).describe());
        }
        number(sink, ExportField.REFERENCES, Column.REFERENCES, event);
        if (detailed == EventKind.MAPPING_FOUND) {
            sink.number(ExportField.REFERENCE_CHANGE, detail);
        } else if (detailed == EventKind.LAUNCH) {
            sink.text(ExportField.MODE, ExecMode.fromFlags((int) detail).id());
        }
        number(sink, ExportField.BLOCKS, Column.BLOCKS, event);
        number(sink, ExportField.THREADS, Column.THREADS, event);
        number(sink, ExportField.REQUESTED_BLOCKS, Column.REQUESTED_BLOCKS, event);
        number(sink, ExportField.REQUESTED_THREADS, Column.REQUESTED_THREADS, event);
        if (detailed == EventKind.CALL) {
            sink.number(ExportField.INDENT, detail);
        } else if (detailed == EventKind.DEBUG_KIND) {
            sink.number(ExportField.DEBUG_KIND, detail);
        }
    }

    private @Nullable String lineOf(int event) {
        TextPosition position = trace.positionOf(event);
        if (position == null) {
            return null;
        }
        MemorySegment text = trace.texts().get(position.text()).bytes();
        long start = Math.min(position.offset(), text.byteSize());
        long limit = Math.min(text.byteSize(), start + MAX_LINE_BYTES);
        long end = start;
        while (end < limit && text.get(JAVA_BYTE, end) != '\n') {
            end++;
        }
        return new String(text.asSlice(start, end - start).toArray(JAVA_BYTE), UTF_8).stripTrailing();
    }

    private void number(Sink sink, ExportField field, Column column, int event) {
        long value = events.get(column, event);
        if (value != Events.ABSENT) {
            sink.number(field, value);
        }
    }

    private void address(Sink sink, ExportField field, Column column, int event) {
        long value = events.get(column, event);
        if (value != Events.ABSENT) {
            sink.text(field, "0x" + Long.toHexString(value));
        }
    }

    private static void lanePart(Sink sink, ExportField field, int value) {
        if (value != Lane.UNKNOWN) {
            sink.number(field, value);
        }
    }
}
