package org.offscope.image;

import org.jspecify.annotations.Nullable;

/**
 * One argument in a kernel's argument segment.
 *
 * @param kind AMD's value kind, such as {@code global_buffer} or {@code hidden_hostcall_buffer}; {@link #PARAM} on NVIDIA
 * @param name its name in the source, which images seldom keep
 */
public record KernelArgument(
        int offset, int size, String kind, @Nullable String name) {
    /** The kind of every NVIDIA parameter. */
    public static final String PARAM = "param";

    /** The kind of the implicit argument through which a kernel calls the host. */
    public static final String HOSTCALL = "hidden_hostcall_buffer";

    private static final String HIDDEN = "hidden_";

    /** Whether the runtime fills it in, and not the caller. */
    public boolean isImplicit() {
        return kind.startsWith(HIDDEN);
    }

    /** Whether this is the hostcall slot. */
    boolean isHostcall() {
        return kind.equals(HOSTCALL);
    }

    /** The offset of the first byte after it. */
    public int end() {
        return offset + size;
    }

    /** The kind without its {@code hidden_} prefix. */
    String shortKind() {
        return isImplicit() ? kind.substring(HIDDEN.length()) : kind;
    }

    /** One sentence on what the argument carries. */
    public String meaning() {
        return ArgumentKinds.meaning(this);
    }
}
