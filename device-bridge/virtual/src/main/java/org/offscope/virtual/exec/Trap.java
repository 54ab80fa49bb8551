package org.offscope.virtual.exec;

import org.jspecify.annotations.Nullable;
import org.offscope.virtual.Fault;

/** Thrown by an instruction that cannot complete. The block adds who and where, which makes a {@link Fault}. */
public final class Trap extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final Fault.Kind kind;
    final String detail;
    final transient Fault.@Nullable Access access;

    /** Negative for the first active one. */
    final int lane;

    public Trap(Fault.Kind kind, String detail) {
        this(kind, detail, null, -1);
    }

    public Trap(Fault.Kind kind, String detail, Fault.@Nullable Access access, int lane) {
        super(detail, null, false, false);
        this.kind = kind;
        this.detail = detail;
        this.access = access;
        this.lane = lane;
    }

    /** Whether an access at this very address was the cause. */
    public boolean isAt(long address) {
        return access != null && access.address() == address;
    }

    public static Trap unsupported(String detail) {
        return new Trap(Fault.Kind.UNSUPPORTED, detail);
    }
}
