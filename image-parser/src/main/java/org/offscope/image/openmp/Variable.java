package org.offscope.image.openmp;

import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Placement;

/** A device variable, as any format can give it. */
public abstract class Variable {
    private final @Nullable String name;
    private final long size;
    private final Placement placement;

    protected Variable(@Nullable String name, long size, Placement placement) {
        this.name = name;
        this.size = size;
        this.placement = placement;
    }

    /** Null for data that only a pointer leads to. */
    public final @Nullable String name() {
        return name;
    }

    /** In bytes; for nameless data, as far as it could reach. */
    public final long size() {
        return size;
    }

    /** Where the variable lies in its image. */
    public final Placement placement() {
        return placement;
    }

    /** The first {@code length} bytes of its initial value. */
    public abstract byte[] read(int length) throws MalformedImageException;

    /** What the pointer at this position leads to; null for a null or unresolved one. */
    public abstract @Nullable Variable pointerAt(int position) throws MalformedImageException;

    /** As much of its initial value as there is, up to {@code limit} bytes. */
    public final byte[] readUpTo(int limit) throws MalformedImageException {
        return read(Math.clamp(size, 0, limit));
    }
}
