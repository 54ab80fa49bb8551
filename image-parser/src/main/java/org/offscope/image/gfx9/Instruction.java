package org.offscope.image.gfx9;

import java.util.List;

/**
 * One decoded instruction. Its operands are in the assembler's order, apart from those of memory accesses, whose sources are the
 * address, then the data, and then the scalar parts of the address.
 *
 * @param name its mnemonic without a suffix for the encoding; empty if the processor has no such instruction
 * @param bits its first eight bytes
 */
public record Instruction(
        long address,
        int bytes,
        Encoding encoding,
        Form form,
        String name,
        List<Operand> targets,
        List<Operand> sources,
        long bits,
        Processor processor) {

    /** How a vector instruction is encoded, where it has a choice. */
    public enum Form {
        ONLY,
        E32,
        E64,
        SDWA,
        DPP
    }

    /** For SDWA: bytes are 0 to 3, and the halves 4 and 5. */
    public static final int WHOLE_WORD = 6;

    public int field(int lowest, int count) {
        return (int) (bits >>> lowest) & ((1 << count) - 1);
    }

    public boolean bit(int number) {
        return field(number, 1) != 0;
    }

    public long end() {
        return address + bytes;
    }

    public boolean isBranch() {
        return encoding == Encoding.SOPP && (name.equals("s_branch") || name.startsWith("s_cbranch"));
    }

    public long branchTarget() {
        return end() + (long) Integer.BYTES * (short) bits;
    }

    /** Whether the sign of a source is flipped, after {@link #isAbsolute} has had its effect. */
    public boolean isNegated(int source) {
        return switch (form) {
            case SDWA -> source < 2 && bit(52 + 8 * source);
            case DPP -> source < 2 && bit(52 + 2 * source);
            default -> (encoding == Encoding.VOP3 || isMixed()) && bit(61 + source);
        };
    }

    public boolean isAbsolute(int source) {
        return switch (form) {
            case SDWA -> source < 2 && bit(53 + 8 * source);
            case DPP -> source < 2 && bit(53 + 2 * source);
            default -> ((encoding == Encoding.VOP3 && targets.size() < 2) || isMixed()) && bit(8 + source);
        };
    }

    /** Whether each source has 16 or 32 bits, as a bit of its own says. */
    public boolean isMixed() {
        return encoding == Encoding.VOP3P && name.contains("_mix");
    }

    /** The part of a source that SDWA takes. */
    public int selection(int source) {
        return form == Form.SDWA && source < 2 ? field(48 + 8 * source, 3) : WHOLE_WORD;
    }

    public boolean isSignExtended(int source) {
        return form == Form.SDWA && source < 2 && bit(51 + 8 * source);
    }

    public boolean clamps() {
        return form == Form.SDWA
                ? encoding != Encoding.VOPC && bit(45)
                : (encoding == Encoding.VOP3 || encoding == Encoding.VOP3P) && bit(15);
    }

    /** What the result is multiplied by. */
    public double factor() {
        int code = form == Form.SDWA && encoding != Encoding.VOPC
                ? field(46, 2)
                : encoding == Encoding.VOP3 ? field(59, 2) : 0;
        return code == 3 ? 0.5 : 1 << code;
    }

    /** Of a packed instruction: whether a source gives its upper element to the result's lower or upper one. */
    public boolean takesUpper(int source, boolean forUpper) {
        return bit(!forUpper ? 11 + source : source == 2 ? 14 : 59 + source);
    }

    /** The constant part of an access's address. */
    public int offset() {
        return switch (encoding) {
            case SMEM -> bit(17) ? field(32, 21) << 11 >> 11 : 0;
            case DS -> field(0, 16);
            case GLOBAL, SCRATCH -> field(0, 13) << 19 >> 19;
            default -> field(0, 12);
        };
    }

    /** Whether it reaches two places in LDS, whose offsets count elements and take a byte each. */
    public boolean isPaired() {
        return encoding == Encoding.DS && name.matches("ds_(read|write|wrxchg)2.*");
    }

    /** Whether an access passes the nearest cache by, as an atomic or volatile one does. */
    public boolean isCoherent() {
        return encoding == Encoding.MUBUF ? bit(14) || bit(15) : encoding.isFlat() && (bit(16) || bit(25));
    }

    /** As LLVM's disassembler prints it. */
    public String text() {
        return new InstructionText(this).toString();
    }
}
