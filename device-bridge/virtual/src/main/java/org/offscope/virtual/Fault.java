package org.offscope.virtual;

import org.jspecify.annotations.Nullable;

/**
 * Why a kernel could not go on.
 *
 * @param detail a clause about the cause; for a bad access, only whether it was a read or a write
 * @param access null unless an access to memory was the cause
 */
public record Fault(
        Kind kind,
        String detail,
        ThreadId thread,
        Place place,
        @Nullable Access access) {
    /** The causes. */
    public enum Kind {
        OUT_OF_BOUNDS("Out-of-bounds access"),
        RELEASED("Use of released device memory"),
        NULL_POINTER("Null pointer"),
        HOST_POINTER("Use of an unmapped host pointer"),
        WILD_POINTER("Invalid address"),
        MISALIGNED("Misaligned access"),
        TRAP("Trap"),
        DEADLOCK("Barrier deadlock"),
        STACK_OVERFLOW("Stack overflow"),
        UNSUPPORTED("Not supported by the virtual device"),
        EMPTY_HOSTCALL_SLOT("Empty hostcall slot");

        private final String title;

        Kind(String title) {
            this.title = title;
        }

        /** The name for people. */
        public String title() {
            return title;
        }
    }

    /** {@code near} is the region that the address was derived from, if it is a device address. */
    public record Access(long address, int bytes, @Nullable Region near) {}
}
