package org.offscope.image.ptx;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.FileLine;

/**
 * One instruction, not yet checked for meaning.
 *
 * @param opcode with its modifiers, such as {@code ld.global.u32}
 * @param written the instruction as it stands in the text
 * @param line its line in the PTX, from 1
 * @param source null where the compiler did not tell
 */
public record Instruction(
        @Nullable Operand guard,
        String opcode,
        List<Operand> operands,
        Scope scope,
        String written,
        int line,
        @Nullable FileLine source) {
    /** The instruction on one line. */
    public String text() {
        return written.replaceAll("//.*", "").replaceAll("\\s+", " ");
    }
}
