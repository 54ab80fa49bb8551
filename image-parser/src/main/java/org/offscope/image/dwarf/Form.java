package org.offscope.image.dwarf;

import org.offscope.image.MalformedImageException;

/** How an attribute's value is stored. */
record Form(Kind kind, int bytes) {
    /** For {@link #bytes}: LEB128, signed LEB128, the unit's size of an offset, and up to a NUL. */
    static final int VARIABLE = -1;

    static final int SIGNED = -2;
    static final int OFFSET = -3;
    static final int TERMINATED = -4;
    static final int IMPLICIT_CODE = 0x21;

    /** For a block, {@code bytes} is that of its length. */
    enum Kind {
        NUMBER,
        ADDRESS,
        ADDRESS_INDEX,
        BLOCK,
        TEXT,
        STRING,
        LINE_STRING,
        STRING_INDEX,
        REFERENCE,
        GLOBAL_REFERENCE,
        LIST_INDEX,
        FOREIGN
    }

    static Form of(long code, int version) throws MalformedImageException {
        return switch ((int) code) {
            case 0x01 -> new Form(Kind.ADDRESS, 8);
            case 0x03, 0x04 -> new Form(Kind.BLOCK, code == 0x03 ? 2 : 4);
            case 0x05, 0x06, 0x07 -> new Form(Kind.NUMBER, 2 << (code - 0x05));
            case 0x08 -> new Form(Kind.TEXT, TERMINATED);
            case 0x09, 0x18 -> new Form(Kind.BLOCK, VARIABLE);
            case 0x0a -> new Form(Kind.BLOCK, 1);
            case 0x0b, 0x0c -> new Form(Kind.NUMBER, 1);
            case 0x0d -> new Form(Kind.NUMBER, SIGNED);
            case 0x0e -> new Form(Kind.STRING, OFFSET);
            case 0x0f -> new Form(Kind.NUMBER, VARIABLE);
            case 0x10 -> new Form(Kind.GLOBAL_REFERENCE, version == 2 ? 8 : OFFSET);
            case 0x11, 0x12, 0x13, 0x14 -> new Form(Kind.REFERENCE, 1 << (code - 0x11));
            case 0x15 -> new Form(Kind.REFERENCE, VARIABLE);
            case 0x17 -> new Form(Kind.NUMBER, OFFSET);
            case 0x19, IMPLICIT_CODE -> new Form(Kind.NUMBER, 0);
            case 0x1a -> new Form(Kind.STRING_INDEX, VARIABLE);
            case 0x1b -> new Form(Kind.ADDRESS_INDEX, VARIABLE);
            case 0x1e, 0x20 -> new Form(Kind.FOREIGN, code == 0x1e ? 16 : 8);
            case 0x1f -> new Form(Kind.LINE_STRING, OFFSET);
            case 0x22, 0x23 -> new Form(Kind.LIST_INDEX, VARIABLE);
            case 0x25, 0x26, 0x27, 0x28 -> new Form(Kind.STRING_INDEX, (int) code - 0x24);
            case 0x29, 0x2a, 0x2b, 0x2c -> new Form(Kind.ADDRESS_INDEX, (int) code - 0x28);
            case 0x1f20, 0x1f21 -> new Form(Kind.FOREIGN, OFFSET);
            default -> throw new MalformedImageException("DWARF has a value in the unknown form " + code);
        };
    }
}
