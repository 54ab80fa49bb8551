package org.offscope.live;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.MapType;
import org.offscope.trace.recording.OpenLaunch.Convention;

/** What the kernel of a held launch receives, in order. Map items that are not parameters are left out. */
public record LaunchArguments(Convention convention, List<Argument> arguments) {
    /**
     * One 8-byte argument.
     *
     * @param slot its index among the kernel's parameters, counting a hidden first one; for GCC, in its table
     * @param hostValue the host pointer, or a scalar's bits
     * @param value what the kernel receives: a scalar's bits or a device pointer; empty for a pointer that is not
     *     mapped or that points to the runtime's private copy
     */
    public record Argument(
            int slot, @Nullable String name, MapType type, long bytes, long hostValue, OptionalLong value) {
        /** Whether it is a scalar passed by value, whose type the runtime is not told. */
        boolean isLiteral() {
            return type.has(MapType.LITERAL);
        }

        /** The value for people. A scalar is shown as an integer and, where that is plausible, as a real. */
        public String describeValue() {
            if (value.isEmpty()) {
                return type.has(MapType.PRIVATE) ? "(a private copy)" : "(not mapped)";
            }
            long bits = value.getAsLong();
            return "0x" + Long.toHexString(bits) + (isLiteral() ? " (" + readings(bits) + ")" : "");
        }

        private String readings(long bits) {
            if (bytes == Integer.BYTES) {
                float real = Float.intBitsToFloat((int) bits);
                return "i32 " + (int) bits + (Math.abs(real) >= Float.MIN_NORMAL ? ", f32 " + real : "");
            }
            if (bytes == Byte.BYTES || bytes == Short.BYTES) {
                return bytes == Byte.BYTES ? "i8 " + (byte) bits : "i16 " + (short) bits;
            }
            double real = Double.longBitsToDouble(bits);
            return "i64 " + bits + (Math.abs(real) >= Double.MIN_NORMAL ? ", f64 " + real : "");
        }
    }

    public LaunchArguments {
        arguments = List.copyOf(arguments);
    }

    /** Whether the kernel's parameter 0 is the runtime's launch environment, which is not in {@link #arguments}. */
    public boolean hasHiddenFirst() {
        return convention == Convention.HIDDEN_FIRST;
    }

    /** Whether the launch environment follows the last of the {@link #arguments}. */
    public boolean hasHiddenLast() {
        return convention == Convention.HIDDEN_LAST;
    }
}
