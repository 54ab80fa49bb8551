package org.offscope.image;

import java.util.Arrays;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A value of the DebugKind word. Bits that {@link DebugBit} does not name are kept. */
public record DebugKind(int bits) {
    /** Every switch off. */
    public static final DebugKind NONE = new DebugKind(0);

    /**
     * Reads a comma-separated list of {@link DebugBit#id() names} and decimal or {@code 0x} numbers.
     *
     * @throws IllegalArgumentException with a sentence for the user
     */
    public static DebugKind parse(String text) {
        int bits = 0;
        for (String word : text.split(",", -1)) {
            bits |= parseWord(word.strip().toLowerCase(Locale.ROOT));
        }
        return new DebugKind(bits);
    }

    private static int parseWord(String word) {
        for (DebugBit bit : DebugBit.values()) {
            if (bit.id().equals(word)) {
                return bit.mask();
            }
        }
        if (word.equals("none")) {
            return 0;
        }
        try {
            return word.startsWith("0x")
                    ? Integer.parseUnsignedInt(word.substring(2), 16)
                    : Integer.parseUnsignedInt(word);
        } catch (NumberFormatException e) {
            String names = Arrays.stream(DebugBit.values()).map(DebugBit::id).collect(Collectors.joining(", "));
            throw new IllegalArgumentException(
                    "'" + word + "' is not a DebugKind; give a number or any of " + names, e);
        }
    }

    /** Whether the bit is on. */
    public boolean has(DebugBit bit) {
        return (bits & bit.mask()) != 0;
    }

    /** This value with one bit switched. */
    public DebugKind with(DebugBit bit, boolean on) {
        return new DebugKind(on ? bits | bit.mask() : bits & ~bit.mask());
    }

    /** The number and its bits by name, such as {@code 3 (assertions, function-tracing)}. */
    public String describe() {
        return Integer.toUnsignedString(bits) + " (" + names() + ")";
    }

    /** The bits by name, such as {@code assertions, function-tracing}. */
    public String names() {
        StringJoiner names = new StringJoiner(", ");
        int unnamed = bits;
        for (DebugBit bit : DebugBit.values()) {
            if (has(bit)) {
                names.add(bit.id());
                unnamed &= ~bit.mask();
            }
        }
        if (unnamed != 0) {
            names.add("unknown bits 0x" + Integer.toHexString(unnamed));
        }
        return bits == 0 ? "none" : names.toString();
    }
}
