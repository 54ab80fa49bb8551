package org.offscope.trace;

import java.util.StringJoiner;

/** The bits of a map item, numbered as in libomptarget. Importers translate other runtimes' kinds to these. */
public record MapType(long bits) {
    public static final long TO = 0x1;
    public static final long FROM = 0x2;
    public static final long ALWAYS = 0x4;
    public static final long DELETE = 0x8;
    public static final long POINTER_AND_OBJECT = 0x10;
    public static final long KERNEL_PARAMETER = 0x20;
    public static final long RETURN_ADDRESS = 0x40;
    public static final long PRIVATE = 0x80;
    /** The item's value stands where its address would. */
    public static final long LITERAL = 0x100;

    public static final long IMPLICIT = 0x200;
    public static final long CLOSE = 0x400;
    public static final long PRESENT = 0x1000;
    public static final long HOLD = 0x2000;
    public static final long ATTACH = 0x4000;

    /** Any of these makes an item something other than mapped memory. */
    public static final long NOT_MAPPED = LITERAL | PRIVATE | ATTACH;

    /** Whether any bit of {@code mask} is set. */
    public boolean has(long mask) {
        return (bits & mask) != 0;
    }

    /** The type with its modifiers, as a map clause would spell it. */
    public String describe() {
        StringJoiner words = new StringJoiner(", ");
        if (has(ALWAYS)) {
            words.add("always");
        }
        if (has(CLOSE)) {
            words.add("close");
        }
        if (has(PRESENT)) {
            words.add("present");
        }
        if (has(HOLD)) {
            words.add("ompx_hold");
        }
        words.add(base());
        return has(IMPLICIT) ? words + " (implicit)" : words.toString();
    }

    private String base() {
        if (has(ATTACH)) {
            return "attach";
        } else if (has(LITERAL) || (has(PRIVATE) && has(TO))) {
            return "firstprivate";
        } else if (has(PRIVATE)) {
            return "private";
        } else if (has(TO)) {
            return has(FROM) ? "tofrom" : "to";
        } else if (has(FROM)) {
            return "from";
        } else if (has(DELETE)) {
            return "delete";
        }
        return has(RETURN_ADDRESS) ? "use_address" : "alloc";
    }
}
