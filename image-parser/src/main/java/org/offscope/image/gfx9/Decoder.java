package org.offscope.image.gfx9;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Decodes one instruction. */
final class Decoder {
    private static final int VECTOR = 256;
    private static final int SDWA = 249;
    private static final int DPP = 250;
    private static final int NO_BASE = 0x7f;

    private final Processor processor;
    private final Encoding encoding;
    private final long bits;
    private Instruction.Form form = Instruction.Form.ONLY;
    private String name = "";
    private boolean hasLiteral;

    private Decoder(Processor processor, long bits) {
        this.processor = processor;
        this.bits = bits;
        encoding = Encoding.of((int) bits);
    }

    /** What is no instruction, or is cut short, takes four bytes and has no name. */
    static Instruction decode(Processor processor, ByteBuffer code, long address) {
        long bits = code.remaining() >= Long.BYTES ? code.getLong(code.position()) : code.getInt(code.position());
        Instruction decoded = new Decoder(processor, bits).decode(address);
        return decoded.bytes() <= code.remaining()
                ? decoded
                : new Decoder(processor, bits).unknown(address, Integer.BYTES);
    }

    private Instruction unknown(long address, int bytes) {
        return new Instruction(
                address, bytes, Encoding.OTHER, Instruction.Form.ONLY, "", List.of(), List.of(), bits, processor);
    }

    private Instruction decode(long address) {
        Opcodes.Opcode opcode = Opcodes.of(processor).find(encoding, (int) bits);
        if (opcode == null) {
            return unknown(address, encoding == Encoding.OTHER ? encoding.bytes : Integer.BYTES);
        }
        name = opcode.name();
        if (opcode.hasForms()) {
            form = encoding == Encoding.VOP3
                    ? Instruction.Form.E64
                    : field(0, 9) == SDWA
                            ? Instruction.Form.SDWA
                            : field(0, 9) == DPP ? Instruction.Form.DPP : Instruction.Form.E32;
        }
        List<Operand> targets = new ArrayList<>(2);
        List<Operand> sources = new ArrayList<>(3);
        if (encoding.isFlat()
                || (encoding == Encoding.MUBUF && !opcode.operands().isEmpty())) {
            sources.add(vectorAddress());
        }
        for (String each : opcode.operands()) {
            char letter = each.charAt(0);
            Operand operand = operand(letter, each.length() == 1 ? 1 : Integer.parseInt(each.substring(1)));
            boolean isTarget = "dDkV".indexOf(letter) >= 0
                    || (encoding == Encoding.MUBUF && letter == 'b' && name.contains("_load"));
            // An atomic gives the old value only if it is asked to.
            if (!(isTarget && encoding.isFlat() && name.contains("atomic") && field(16, 1) == 0)) {
                (isTarget ? targets : sources).add(operand);
            }
        }
        if (encoding == Encoding.GLOBAL || encoding == Encoding.SCRATCH) {
            sources.add(
                    field(48, 7) == NO_BASE
                            ? Operand.OFF
                            : Operand.of(field(48, 7), encoding == Encoding.GLOBAL ? 2 : 1, 0));
        }
        boolean isLonger = hasLiteral || form == Instruction.Form.SDWA || form == Instruction.Form.DPP;
        return new Instruction(
                address,
                isLonger ? Long.BYTES : encoding.bytes,
                encoding,
                form,
                name,
                targets,
                sources,
                bits,
                processor);
    }

    private int field(int lowest, int count) {
        return (int) (bits >>> lowest) & ((1 << count) - 1);
    }

    private Operand vectorAddress() {
        boolean hasBase = field(48, 7) != NO_BASE;
        int words = switch (encoding) {
            case MUBUF -> field(12, 1) + field(13, 1);
            case SCRATCH -> processor.hasFlatScratch() ? field(13, 1) : hasBase ? 0 : 1;
            case GLOBAL -> hasBase ? 1 : 2;
            default -> 2;
        };
        return words == 0 ? Operand.OFF : vector(32, words, false);
    }

    private Operand operand(char letter, int words) {
        if (letter == 'K') {
            return any(Operand.LITERAL, words);
        } else if (letter == 'i') {
            return Operand.immediate(field(0, 16));
        } else if (letter == 'V' || letter == 'v') {
            return any(
                    form == Instruction.Form.SDWA && encoding == Encoding.VOPC && field(47, 1) != 0
                            ? field(40, 7)
                            : Operand.VCC,
                    2);
        }
        int source = letter - 'a';
        return switch (encoding) {
            case SOP1, SOP2, SOPC, SOPK, SOPP, OTHER -> any(letter == 'D' ? field(16, 7) : field(8 * source, 8), words);
            case SMEM ->
                letter == 'D' ? any(field(6, 7), words) : letter == 'a' ? any(2 * field(0, 6), words) : scalarOffset();
            case VOP1, VOP2, VOPC -> narrow(letter, words);
            case VOP3, VOP3P -> wide(letter, words);
            case DS -> vector(letter == 'd' ? 56 : 32 + 8 * source, words, letter != 'a' && hasAccumulatorBit(25));
            case FLAT, SCRATCH, GLOBAL -> vector(letter == 'd' ? 56 : 40, words, hasAccumulatorBit(55));
            case MUBUF ->
                letter == 'b'
                        ? vector(40, words, hasAccumulatorBit(55))
                        : any(letter == 'r' ? 4 * field(48, 5) : field(56, 8), words);
        };
    }

    private Operand scalarOffset() {
        return field(14, 1) != 0 ? any(field(57, 7), 1) : field(17, 1) == 0 ? any(field(32, 7), 1) : Operand.OFF;
    }

    private Operand narrow(char letter, int words) {
        boolean isAccumulator = name.equals("v_accvgpr_mov_b32");
        return switch (letter) {
            case 'D' -> any(field(17, 8), words);
            case 'd' -> vector(17, words, isAccumulator);
            case 'b' ->
                form == Instruction.Form.SDWA && field(63, 1) != 0 ? any(field(9, 8), words) : vector(9, words, false);
            default ->
                form == Instruction.Form.SDWA && field(55, 1) != 0
                        ? any(field(32, 8), words)
                        : form == Instruction.Form.SDWA || form == Instruction.Form.DPP
                                ? vector(32, words, false)
                                : isAccumulator ? vector(0, words, true) : any(field(0, 9), words);
        };
    }

    private Operand wide(char letter, int words) {
        boolean isMatrix = name.contains("mfma");
        boolean accumulates = isMatrix && (processor == Processor.GFX908 || field(15, 1) != 0);
        if (letter == 'd') {
            return vector(0, words, accumulates || name.equals("v_accvgpr_write_b32"));
        } else if (letter == 'D' || letter == 'k') {
            return any(letter == 'D' ? field(0, 8) : field(8, 7), words);
        }
        int lowest = 32 + 9 * (letter - 'a');
        boolean isAccumulator = name.equals("v_accvgpr_read_b32")
                || (letter == 'c' ? accumulates : isMatrix && field(59 + letter - 'a', 1) != 0);
        return field(lowest, 9) >= VECTOR ? vector(lowest, words, isAccumulator) : any(field(lowest, 9), words);
    }

    private boolean hasAccumulatorBit(int number) {
        return processor.compareTo(Processor.GFX90A) >= 0 && field(number, 1) != 0;
    }

    private Operand vector(int lowest, int words, boolean isAccumulator) {
        return new Operand(isAccumulator ? Operand.Kind.ACCUMULATOR : Operand.Kind.VECTOR, field(lowest, 8), words, 0);
    }

    private Operand any(int code, int words) {
        hasLiteral |= code == Operand.LITERAL;
        return Operand.of(code, words, (int) (bits >>> Integer.SIZE));
    }
}
