package org.offscope.trace.memory;

import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Trace;

/**
 * What one event says of mapped memory. Each number may be {@link Events#ABSENT}, but for the detail, which is then 0.
 *
 * @param hasName whether it names a variable, if only as "unknown"
 */
record ReportedState(Buffer buffer, boolean hasName, long deviceAddress, long references, long detail) {
    static ReportedState of(Trace trace, int event, int rank) {
        Events events = trace.events();
        long detail = events.get(Column.DETAIL, event);
        Buffer buffer = Buffer.of(trace, event, rank);
        return new ReportedState(
                buffer,
                buffer.name() != null || events.id(Column.NAME, event) != Events.NONE,
                events.get(Column.DEVICE_ADDRESS, event),
                events.get(Column.REFERENCES, event),
                detail == Events.ABSENT ? 0 : detail);
    }

    long hostAddress() {
        return buffer.hostAddress();
    }

    boolean isAnonymous() {
        return hostAddress() == Events.ABSENT && deviceAddress == Events.ABSENT && buffer.name() == null;
    }

    boolean describes(Mapping mapping) {
        return hostAddress() == mapping.buffer().hostAddress()
                && buffer.bytes() == mapping.buffer().bytes();
    }

    /** Of a map item. */
    MapType type() {
        return new MapType(detail);
    }
}
