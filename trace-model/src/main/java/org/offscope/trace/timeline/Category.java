package org.offscope.trace.timeline;

import java.util.List;
import org.offscope.image.ExecMode;
import org.offscope.trace.Column;
import org.offscope.trace.Events;

/** What decides a slice's colour. It is stored with the slice, so that drawing need not read the trace. */
public enum Category {
    REGION,
    /** A launch whose mode is not told, or is none of the next three. */
    KERNEL,
    GENERIC_KERNEL,
    SPMD_KERNEL,
    GENERIC_SPMD_KERNEL,
    FALLBACK,
    TO_DEVICE,
    FROM_DEVICE,
    ON_DEVICE,
    ALLOCATE,
    RELEASE,
    IMAGE,
    ERROR;

    static final int BITS = 4;
    private static final List<Category> ALL = List.of(values());

    static Category ofBits(long packed) {
        return ALL.get((int) packed & ((1 << BITS) - 1));
    }

    static Category of(Events events, int event) {
        return switch (events.kind(event)) {
            case REGION -> REGION;
            case LAUNCH -> ofLaunch(events.get(Column.DETAIL, event));
            case FALLBACK -> FALLBACK;
            case COPY_TO_DEVICE -> TO_DEVICE;
            case COPY_FROM_DEVICE -> FROM_DEVICE;
            case COPY_ON_DEVICE -> ON_DEVICE;
            case ALLOCATE -> ALLOCATE;
            case RELEASE -> RELEASE;
            case IMAGE_LOAD -> IMAGE;
            default -> ERROR;
        };
    }

    private static Category ofLaunch(long flags) {
        if (flags == Events.ABSENT || !(ExecMode.fromFlags((int) flags) instanceof ExecMode.Known mode)) {
            return KERNEL;
        }
        return switch (mode) {
            case GENERIC -> GENERIC_KERNEL;
            case SPMD, SPMD_NO_LOOP, SPMD_BIG_JUMP_LOOP, XTEAM_REDUCTION -> SPMD_KERNEL;
            case GENERIC_SPMD -> GENERIC_SPMD_KERNEL;
            case BARE -> KERNEL;
        };
    }
}
