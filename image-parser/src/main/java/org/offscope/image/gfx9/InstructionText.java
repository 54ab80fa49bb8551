package org.offscope.image.gfx9;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Spells an instruction as LLVM's disassembler does. */
final class InstructionText {
    private static final List<String> PARTS =
            List.of("BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD", "7");
    private static final List<String> UNUSED = List.of("UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE", "3");
    private static final Map<Integer, String> HARDWARE_REGISTERS = Map.of(
            1,
            "MODE",
            2,
            "STATUS",
            3,
            "TRAPSTS",
            4,
            "HW_ID",
            5,
            "GPR_ALLOC",
            6,
            "LDS_ALLOC",
            7,
            "IB_STS",
            15,
            "SH_MEM_BASES",
            20,
            "XCC_ID");
    private static final Map<Integer, String> SHUFFLES = Map.of(
            0x130,
            "wave_shl:1",
            0x134,
            "wave_rol:1",
            0x138,
            "wave_shr:1",
            0x13c,
            "wave_ror:1",
            0x140,
            "row_mirror",
            0x141,
            "row_half_mirror",
            0x142,
            "row_bcast:15",
            0x143,
            "row_bcast:31");
    private static final Map<Integer, String> ROW_SHUFFLES =
            Map.of(0x10, "row_shl:", 0x11, "row_shr:", 0x12, "row_ror:", 0x15, "row_newbcast:");

    private final Instruction of;
    private final List<String> operands = new ArrayList<>();
    private final StringBuilder modifiers = new StringBuilder();

    InstructionText(Instruction of) {
        this.of = of;
        of.targets().forEach(target -> operands.add(target.text()));
        for (int i = 0; i < of.sources().size(); i++) {
            operands.add(source(i));
        }
        switch (of.encoding()) {
            case SOPK, SOPP -> immediate();
            case SMEM -> scalarAccess();
            case VOP1, VOP2, VOPC, VOP3 -> vector();
            case VOP3P -> packed();
            case SOPC -> indexMode();
            case DS, MUBUF, FLAT, SCRATCH, GLOBAL -> vectorAccess();
            default -> {}
        }
    }

    @Override
    public String toString() {
        if (of.name().isEmpty()) {
            return ".long 0x%08x".formatted((int) of.bits())
                    + (of.bytes() > Integer.BYTES ? ", 0x%08x".formatted(of.bits() >>> Integer.SIZE) : "");
        }
        String suffix =
                of.form() == Instruction.Form.ONLY ? "" : "_" + of.form().name().toLowerCase(Locale.ROOT);
        return (of.name() + suffix + " " + String.join(", ", operands)).strip() + modifiers;
    }

    private void add(boolean isPresent, String modifier) {
        modifiers.append(isPresent ? " " + modifier : "");
    }

    private String source(int index) {
        Operand source = of.sources().get(index);
        String text = of.isAbsolute(index)
                ? "|" + source.text() + "|"
                : of.isSignExtended(index) ? "sext(" + source.text() + ")" : source.text();
        return !of.isNegated(index)
                ? text
                : source.kind() == Operand.Kind.CONSTANT && !of.isAbsolute(index) ? "neg(" + text + ")" : "-" + text;
    }

    private void immediate() {
        int value = of.field(0, 16);
        if (of.name().contains("etreg")) {
            String register = HARDWARE_REGISTERS.containsKey(of.field(0, 6))
                    ? "HW_REG_" + HARDWARE_REGISTERS.get(of.field(0, 6))
                    : String.valueOf(of.field(0, 6));
            operands.remove(of.targets().size());
            operands.add(
                    of.name().contains("get") ? 1 : 0,
                    "hwreg(" + register
                            + (value >>> 6 == 31 << 5 ? "" : ", " + of.field(6, 5) + ", " + (of.field(11, 5) + 1))
                            + ")");
        } else if (of.name().equals("s_waitcnt")) {
            operands.clear();
            int loads = of.field(0, 4) | of.field(14, 2) << 4;
            add(loads != (of.processor() == Processor.GFX803 ? 15 : 63), "vmcnt(" + loads + ")");
            add(of.field(4, 3) != 7, "expcnt(" + of.field(4, 3) + ")");
            add(of.field(8, 4) != 15, "lgkmcnt(" + of.field(8, 4) + ")");
        } else if (!of.sources().isEmpty()) {
            operands.set(
                    of.targets().size(),
                    of.name().equals("s_sendmsg") && value == 1
                            ? "sendmsg(MSG_INTERRUPT)"
                            : of.encoding() == Encoding.SOPK
                                    ? hex(value)
                                    : of.isBranch() ? String.valueOf(value) : operands.getLast());
        }
    }

    private void indexMode() {
        if (of.name().equals("s_set_gpr_idx_on")) {
            operands.add(IntStream.range(0, 4)
                    .filter(i -> of.bit(8 + i))
                    .mapToObj(i -> i == 3 ? "DST" : "SRC" + i)
                    .collect(Collectors.joining(",", "gpr_idx(", ")")));
        }
    }

    private static String hex(int value) {
        return (value < 0 ? "-0x" : "0x") + Integer.toHexString(Math.abs(value));
    }

    private void scalarAccess() {
        if (of.sources().contains(Operand.OFF)) {
            operands.set(operands.size() - 1, hex(of.offset()));
        } else {
            add(of.bit(17), "offset:" + hex(of.offset()));
        }
        add(of.bit(16), "glc");
    }

    private void vector() {
        if (of.encoding() == Encoding.VOP3 && of.targets().size() < 2 && of.field(11, 4) != 0) {
            add(
                    true,
                    "op_sel:"
                            + flags(
                                    of.sources().size() + 1,
                                    i -> of.bit(i < of.sources().size() ? 11 + i : 14)));
        }
        add(of.clamps(), "clamp");
        add(of.factor() != 1, of.factor() < 1 ? "div:2" : "mul:" + (int) of.factor());
        if (of.form() == Instruction.Form.SDWA) {
            add(
                    of.encoding() != Encoding.VOPC,
                    "dst_sel:" + PARTS.get(of.field(40, 3)) + " dst_unused:" + UNUSED.get(of.field(43, 2)));
            add(true, "src0_sel:" + PARTS.get(of.selection(0)));
            add(of.encoding() != Encoding.VOP1, "src1_sel:" + PARTS.get(of.selection(1)));
        } else if (of.form() == Instruction.Form.DPP) {
            int control = of.field(40, 9);
            add(
                    true,
                    control <= 0xff
                            ? "quad_perm:[%d,%d,%d,%d]"
                                    .formatted(control & 3, control >> 2 & 3, control >> 4 & 3, control >> 6)
                            : SHUFFLES.getOrDefault(control, ROW_SHUFFLES.get(control >> 4) + (control & 15)));
            add(true, "row_mask:" + hex(of.field(60, 4)) + " bank_mask:" + hex(of.field(56, 4)));
            add(of.bit(51), "bound_ctrl:1");
        }
    }

    private void packed() {
        if (of.name().contains("mfma")) {
            add(of.field(8, 3) != 0, "cbsz:" + of.field(8, 3));
            add(of.field(11, 4) != 0, "abid:" + of.field(11, 4));
            add(of.field(61, 3) != 0, "blgp:" + of.field(61, 3));
        } else if (!of.name().contains("accvgpr")) {
            addUnless(false, "op_sel:", i -> of.takesUpper(i, false));
            addUnless(!of.isMixed(), "op_sel_hi:", i -> of.takesUpper(i, true));
            addUnless(false, "neg_lo:", i -> !of.isMixed() && of.bit(61 + i));
            addUnless(false, "neg_hi:", i -> !of.isMixed() && of.bit(8 + i));
            add(of.clamps(), "clamp");
        }
    }

    private void addUnless(boolean usual, String name, IntPredicate ofSource) {
        int count = of.sources().size();
        add(IntStream.range(0, count).anyMatch(i -> ofSource.test(i) != usual), name + flags(count, ofSource));
    }

    private static String flags(int count, IntPredicate isSet) {
        return IntStream.range(0, count)
                .mapToObj(i -> isSet.test(i) ? "1" : "0")
                .collect(Collectors.joining(",", "[", "]"));
    }

    private void vectorAccess() {
        boolean isBuffer = of.encoding() == Encoding.MUBUF;
        if (isBuffer && of.targets().isEmpty() && operands.size() > 1) {
            Collections.swap(operands, 0, 1);
        }
        add(isBuffer && of.bit(13), "idxen");
        add(isBuffer && of.bit(12), "offen");
        add(of.isPaired() && of.field(0, 8) != 0, "offset0:" + of.field(0, 8));
        add(of.isPaired() && of.field(8, 8) != 0, "offset1:" + of.field(8, 8));
        add(!of.isPaired() && of.offset() != 0, "offset:" + of.offset());
        boolean hasScopes = of.processor().hasFlatScratch();
        if (of.encoding() == Encoding.DS || (operands.isEmpty() && !hasScopes)) {
            add(!isBuffer && of.bit(16), "gds");
            return;
        }
        add(of.bit(isBuffer ? 14 : 16), hasScopes ? "sc0" : "glc");
        add(of.bit(17), hasScopes ? "nt" : "slc");
        add(of.bit(isBuffer ? 15 : 25), hasScopes ? "sc1" : "scc");
    }
}
