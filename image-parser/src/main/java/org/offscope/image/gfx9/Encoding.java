package org.offscope.image.gfx9;

/** The formats of instructions, in the order in which their first bits must be tested. */
public enum Encoding {
    SOP1("101111101", 8, 8, 4),
    SOPC("101111110", 16, 7, 4),
    SOPP("101111111", 16, 7, 4),
    SOPK("1011", 23, 5, 4),
    SOP2("10", 23, 7, 4),
    VOP1("0111111", 9, 8, 4),
    VOPC("0111110", 17, 8, 4),
    VOP2("0", 25, 6, 4),
    VOP3P("110100111", 16, 7, 8),
    VOP3("110100", 16, 10, 8),
    SMEM("110000", 18, 8, 8),
    DS("110110", 17, 8, 8),
    MUBUF("111000", 18, 7, 8),
    FLAT("110111", 18, 7, 8),
    SCRATCH("110111", 18, 7, 8),
    GLOBAL("110111", 18, 7, 8),
    /** Images, typed buffers and exports, which compute kernels do not use. */
    OTHER("11", 0, 0, 8);

    private static final Encoding[] ALL = values();

    final int bytes;
    private final int prefix;
    private final int prefixBits;
    private final int opcodeShift;
    private final int opcodeBits;

    Encoding(String prefix, int opcodeShift, int opcodeBits, int bytes) {
        this.prefix = Integer.parseInt(prefix, 2);
        prefixBits = prefix.length();
        this.opcodeShift = opcodeShift;
        this.opcodeBits = opcodeBits;
        this.bytes = bytes;
    }

    static Encoding of(int word) {
        int first = 0;
        while (word >>> -ALL[first].prefixBits != ALL[first].prefix) {
            first++;
        }
        // A flat instruction has its segment in two more bits.
        return ALL[first] == FLAT ? ALL[first + (word >>> 14 & 3)] : ALL[first];
    }

    int opcodeOf(int word) {
        return word >>> opcodeShift & ((1 << opcodeBits) - 1);
    }

    public boolean isScalar() {
        return compareTo(SOP2) <= 0;
    }

    public boolean isVector() {
        return compareTo(VOP1) >= 0 && compareTo(VOP3) <= 0;
    }

    public boolean isFlat() {
        return this == FLAT || this == SCRATCH || this == GLOBAL;
    }
}
