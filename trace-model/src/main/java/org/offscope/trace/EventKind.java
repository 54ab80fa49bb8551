package org.offscope.trace;

/** What happened. Each constant names the {@link Column}s it fills besides lane, times, parent and text position. */
public enum EventKind {
    /** A construct was entered: DETAIL is the {@link Construct}'s ordinal; LOCATION; KERNEL for a target region. */
    REGION("Region"),
    /** An item of the parent region's map clauses: NAME, BYTES, HOST_ADDRESS; DETAIL is its {@link MapType} bits. */
    MAP_ITEM("Map item"),
    /** A kernel started, one event however many lines tell of it: KERNEL, the grids; DETAIL is the mode's flags. */
    LAUNCH("Launch"),
    /** A region ran on the host instead: KERNEL, LOCATION. */
    FALLBACK("Host fallback"),
    /** NAME, BYTES and both addresses; one event however many lines tell of it. */
    COPY_TO_DEVICE("Copy to device"),
    /** As {@link #COPY_TO_DEVICE}. */
    COPY_FROM_DEVICE("Copy from device"),
    /** BYTES; DEVICE_ADDRESS is the destination. */
    COPY_ON_DEVICE("Copy on device"),
    /** A mapping was created, or device memory allocated: NAME, BYTES, both addresses, REFERENCES. */
    ALLOCATE("Allocate"),
    /** A mapping was removed, or device memory freed: NAME, BYTES, both addresses. */
    RELEASE("Release"),
    /** A mapping was found again: as {@link #ALLOCATE}; DETAIL is the change of its count, -1, 0 or 1. */
    MAPPING_FOUND("Mapping exists"),
    /** The runtime printed its mapping table: LOCATION. */
    TABLE("Mapping table"),
    /** A row of the parent table: as {@link #ALLOCATE}; LOCATION is the variable's declaration. */
    TABLE_ROW("Table row"),
    /** A device runtime function was entered: NAME is its signature; LOCATION; DETAIL is the DebugIndentionLevel. */
    CALL("Call"),
    /** An assertion failed on the device: NAME is the message; LOCATION. */
    ASSERTION("Assertion"),
    /** An image was loaded on a device: BYTES. */
    IMAGE_LOAD("Image load"),
    /** The runtime was seen to write the device environment: DETAIL is the DebugKind in it. */
    DEBUG_KIND("DebugKind written"),
    /** One failure, however many lines tell of it: NAME is its cause; LOCATION. */
    ERROR("Error"),
    /** A warning or remark of the runtime: NAME. */
    NOTE("Note"),
    /** A line that a recorded program printed; read it at its TEXT_POSITION. */
    OUTPUT("Output"),
    /** A line that looks like a runtime's but fits no pattern; read it at its TEXT_POSITION. */
    NOT_UNDERSTOOD("Not understood"),
    /** A wave of an AMD kernel called the host: NAME tells of its packet, which is the FACT. */
    HOSTCALL("Hostcall");

    private static final EventKind[] ALL = values();

    private final String title;

    EventKind(String title) {
        this.title = title;
    }

    /** The kind that a value of {@link Column#KIND} stands for. */
    public static EventKind of(long code) {
        return ALL[(int) code];
    }

    /** A set of kinds, for {@link Events#find}. */
    public static long mask(EventKind... kinds) {
        long mask = 0;
        for (EventKind kind : kinds) {
            mask |= 1L << kind.ordinal();
        }
        return mask;
    }

    /** Whether a {@link #mask} holds this kind. */
    public boolean isIn(long mask) {
        return (mask >>> ordinal() & 1) != 0;
    }

    /** The name for people. */
    public String title() {
        return title;
    }

    /** Whether bytes moved. */
    public boolean isCopy() {
        return this == COPY_TO_DEVICE || this == COPY_FROM_DEVICE || this == COPY_ON_DEVICE;
    }
}
