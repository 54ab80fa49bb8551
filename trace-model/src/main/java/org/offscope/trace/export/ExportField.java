package org.offscope.trace.export;

import java.util.List;

/** The columns of CSV and the keys of JSON Lines, in order. They are a contract: add at the end, never rename. */
enum ExportField {
    EVENT("event"),
    KIND("kind"),
    RANK("rank"),
    DEVICE("device"),
    THREAD("thread"),
    PARENT("parent"),
    START_NANOS("startNanos"),
    DURATION_NANOS("durationNanos"),
    NAME("name"),
    KERNEL("kernel"),
    FILE("file"),
    LINE("line"),
    HOST_ADDRESS("hostAddress"),
    DEVICE_ADDRESS("deviceAddress"),
    BYTES("bytes"),
    CONSTRUCT("construct"),
    MAP_TYPE("mapType"),
    REFERENCES("references"),
    REFERENCE_CHANGE("referenceChange"),
    MODE("mode"),
    BLOCKS("blocks"),
    THREADS("threads"),
    REQUESTED_BLOCKS("requestedBlocks"),
    REQUESTED_THREADS("requestedThreads"),
    INDENT("indent"),
    DEBUG_KIND("debugKind"),
    SIMULATED("simulated");

    static final List<ExportField> ALL = List.of(values());

    final String key;

    ExportField(String key) {
        this.key = key;
    }
}
