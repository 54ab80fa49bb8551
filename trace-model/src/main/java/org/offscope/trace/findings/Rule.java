package org.offscope.trace.findings;

import java.util.Locale;

/** Everything that Offscope can find, in the order that findings of one severity are listed. */
public enum Rule {
    DEVICE_FAULT("Device fault"),
    DEVICE_ASSERTION("Assertion failed on the device"),
    MAPPING_EXTENSION("Section overlaps a live mapping"),
    NOT_PRESENT("Data not present on the device"),
    OUT_OF_MEMORY("Out of device memory"),
    WRONG_ARCHITECTURE("Built for another GPU"),
    HOST_FALLBACK("Not offloaded"),
    UNFINISHED_OPERATION("Operation never finished"),
    SECTION_OVERRUN("Section reaches past its memory"),
    MISSING_WAIT("A nowait construct is not waited for"),
    DATA_RACE("Data race"),
    UNINITIALIZED_READ("Uninitialised value used"),
    STALE_READ("Stale value used"),
    FIRST_NAN("First NaN"),
    LOST_RESULT("Result never copied back"),
    SKIPPED_COPY("Stale data on the device"),
    NEVER_RELEASED("Mapping never released"),
    DUPLICATE_TRANSFER("Same data copied again"),
    ROUND_TRIP("Needless round trip"),
    REPEATED_ALLOCATION("Allocated again and again"),
    UNUSED_TRANSFER("Copy never used"),
    UNUSED_ALLOCATION("Allocation never used"),
    GENERIC_MODE("Kernel in generic mode"),
    REGISTER_SPILL("Registers spilled"),
    UNDERFILLED_GRID("Grid too small for a GPU"),
    TRACING_UNAVAILABLE("Function tracing cannot print"),
    RUNAWAY_INDENT("Function trace runs away"),
    HOSTCALL_OFFSET("Hostcall slot is not where counting puts it"),
    UNSUPPORTED("Beyond the virtual device"),
    RUNTIME_DEFECT("Defect of the device runtime");

    private final String title;

    Rule(String title) {
        this.title = title;
    }

    /** The name in JSON and in the manual, such as {@code lost-result}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A few words for people. */
    public String title() {
        return title;
    }
}
