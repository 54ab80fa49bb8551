package org.offscope.image.gfx9;

import java.util.Map;

/**
 * Some registers in a row, or a constant.
 *
 * @param number the first register's, or a constant's code
 * @param literal the bits that follow the instruction, or an immediate
 */
public record Operand(Kind kind, int number, int words, int literal) {
    public static final int VCC = 106;
    public static final int M0 = 124;
    public static final int EXEC = 126;
    public static final int SHARED_BASE = 235;
    public static final int PRIVATE_BASE = 237;
    public static final int VCCZ = 251;
    public static final int EXECZ = 252;
    public static final int SCC = 253;
    public static final int LITERAL = 255;

    private static final int ZERO = 128;
    private static final int HIGHEST_WHOLE = 192;
    private static final int LOWEST_WHOLE = 208;
    private static final int FIRST_REAL = 240;
    private static final double[] REALS = {0.5, -0.5, 1, -1, 2, -2, 4, -4, Double.longBitsToDouble(0x3fc45f306dc9c882L)
    };
    private static final Map<Integer, String> NAMES =
            Map.of(102, "flat_scratch", 104, "xnack_mask", VCC, "vcc", EXEC, "exec");
    private static final Map<Integer, String> SPECIALS = Map.of(
            M0,
            "m0",
            SHARED_BASE,
            "src_shared_base",
            236,
            "src_shared_limit",
            PRIVATE_BASE,
            "src_private_base",
            238,
            "src_private_limit",
            VCCZ,
            "src_vccz",
            EXECZ,
            "src_execz",
            SCC,
            "src_scc");
    private static final int FIRST_TRAP_REGISTER = 108;

    public enum Kind {
        SCALAR,
        VECTOR,
        ACCUMULATOR,
        CONSTANT,
        /** A value that the hardware supplies, such as an aperture. */
        SPECIAL,
        /** Printed as {@code off}. */
        ABSENT
    }

    public static final Operand OFF = new Operand(Kind.ABSENT, 0, 0, 0);

    /** From the nine bits that can name anything. */
    static Operand of(int code, int words, int literal) {
        boolean isConstant = (code >= ZERO && code <= LOWEST_WHOLE)
                || (code >= FIRST_REAL && code < FIRST_REAL + REALS.length)
                || code == LITERAL;
        Kind kind =
                code > LITERAL ? Kind.VECTOR : code < ZERO ? Kind.SCALAR : isConstant ? Kind.CONSTANT : Kind.SPECIAL;
        return new Operand(kind, code & 0xff, words, code == LITERAL ? literal : 0);
    }

    static Operand immediate(int value) {
        return of(LITERAL, 1, value);
    }

    public boolean isVector() {
        return kind == Kind.VECTOR || kind == Kind.ACCUMULATOR;
    }

    public boolean isScalar(int register) {
        return kind == Kind.SCALAR && number == register;
    }

    /** A constant's bits as an operand of a type, such as {@code f64} or {@code u32}. */
    public long bits(String type) {
        int size = type.endsWith("64") ? Long.SIZE : type.endsWith("16") ? Short.SIZE : Integer.SIZE;
        if (number == LITERAL) {
            return type.equals("f64")
                    ? (long) literal << Integer.SIZE
                    : type.equals("i64") ? literal : Integer.toUnsignedLong(literal);
        } else if (number < FIRST_REAL) {
            long whole = number <= HIGHEST_WHOLE ? number - ZERO : HIGHEST_WHOLE - number;
            return size == Long.SIZE ? whole : Integer.toUnsignedLong((int) whole);
        }
        double real = REALS[number - FIRST_REAL];
        return size == Long.SIZE
                ? Double.doubleToLongBits(real)
                : size == Short.SIZE
                        ? Short.toUnsignedLong(Float.floatToFloat16((float) real))
                        : Integer.toUnsignedLong(Float.floatToIntBits((float) real));
    }

    String text() {
        return switch (kind) {
            case ABSENT -> "off";
            case VECTOR -> registers("v", number);
            case ACCUMULATOR -> registers("a", number);
            case CONSTANT -> constantText();
            case SPECIAL -> SPECIALS.getOrDefault(number, "src_" + number);
            case SCALAR ->
                NAMES.containsKey(number & -2)
                        ? NAMES.get(number & -2) + (words > 1 ? "" : number % 2 == 0 ? "_lo" : "_hi")
                        : SPECIALS.getOrDefault(
                                number,
                                number < FIRST_TRAP_REGISTER
                                        ? registers("s", number)
                                        : registers("ttmp", number - FIRST_TRAP_REGISTER));
        };
    }

    private String registers(String file, int first) {
        return words == 1 ? file + first : file + "[" + first + ":" + (first + words - 1) + "]";
    }

    private String constantText() {
        if (number != LITERAL && number >= FIRST_REAL) {
            double real = REALS[number - FIRST_REAL];
            return words > 1 ? String.valueOf(real) : String.valueOf((float) real);
        }
        int value = (int) bits("b32");
        return value <= HIGHEST_WHOLE - ZERO && value >= HIGHEST_WHOLE - LOWEST_WHOLE
                ? String.valueOf(value)
                : "0x" + Integer.toHexString(value);
    }
}
