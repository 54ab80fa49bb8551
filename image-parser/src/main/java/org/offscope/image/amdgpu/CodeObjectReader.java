package org.offscope.image.amdgpu;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.offscope.image.Global;
import org.offscope.image.ImageFormat;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Target;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.ElfVariables;
import org.offscope.image.elf.Section;
import org.offscope.image.io.Bytes;
import org.offscope.image.openmp.RawImage;
import org.offscope.image.openmp.Variable;

/** Reads an AMDGPU code object, from LLVM, HIP or GCC. */
public final class CodeObjectReader {
    private static final int METADATA_NOTE = 32;
    private static final int NOTE_HEADER_SIZE = 12;
    private static final int FIRST_MESSAGE_PACK_VERSION = 3;
    private static final int GCC_VARIABLE_ROW_SIZE = 16;

    private CodeObjectReader() {}

    /** Reads an ELF file whose machine is AMDGPU. */
    public static RawImage read(ElfFile elf) throws MalformedImageException {
        int version = elf.abiVersion() + 2;
        if (version < FIRST_MESSAGE_PACK_VERSION) {
            throw new MalformedImageException("AMDGPU code object v2 cannot be read; build with v3 or later");
        }
        ElfVariables variables = new ElfVariables(elf);
        Metadata metadata = readNotes(elf);
        if (metadata.kernels().isEmpty() && variables.byName().keySet().stream().anyMatch(n -> n.endsWith(".kd"))) {
            throw new MalformedImageException("the code object has kernels, but no metadata note that describes them");
        }
        Target target = new Target(
                ImageFormat.AMDGPU_ELF,
                arch(elf.flags(), metadata.target()),
                Processors.features(elf.flags(), version),
                OptionalInt.of(version));
        return new RawImage(
                target, elf.bytes(), elf.producers(), metadata.kernels(), variables, gccVariableTable(elf, variables));
    }

    private static String arch(long flags, @Nullable String targetId) {
        String known = Processors.name(flags);
        if (known != null) {
            return known;
        }
        int start = targetId == null ? -1 : targetId.indexOf("gfx");
        if (targetId == null || start < 0) {
            return "unknown-0x" + HexFormat.of().toHexDigits((byte) flags);
        }
        return targetId.substring(start).split(":", -1)[0];
    }

    private static Metadata readNotes(ElfFile elf) throws MalformedImageException {
        Metadata metadata = new Metadata();
        for (Section section : elf.sections()) {
            if (section.type() != Section.NOTE) {
                continue;
            }
            Bytes notes = elf.contents(section);
            long at = 0;
            while (notes.holds(at, NOTE_HEADER_SIZE)) {
                long body = at + NOTE_HEADER_SIZE + padded(notes.u32(at));
                Bytes note = notes.slice(body, notes.u32(at + 4), "a note");
                if (notes.u32(at + 8) == METADATA_NOTE && notes.matches(at + NOTE_HEADER_SIZE, "AMDGPU\0")) {
                    metadata.read(note.toArray());
                }
                at = body + padded(note.size());
            }
        }
        return metadata;
    }

    private static long padded(long size) {
        return (size + 3) & ~3L;
    }

    /**
     * The rows of {@code .offload_var_table}, an address and a size each. The symbol itself has size 0, so the section
     * gives the table's extent.
     */
    private static @Nullable List<Global> gccVariableTable(ElfFile elf, ElfVariables variables)
            throws MalformedImageException {
        Section section = elf.section(".gnu.offload_vars");
        if (section == null) {
            return null;
        }
        Bytes rows = elf.contents(section);
        Variable table = variables.of(section);
        List<Global> globals = new ArrayList<>();
        for (int at = 0; rows.holds(at, GCC_VARIABLE_ROW_SIZE); at += GCC_VARIABLE_ROW_SIZE) {
            Variable variable = table.pointerAt(at);
            int row = at / GCC_VARIABLE_ROW_SIZE;
            if (variable == null) {
                throw new MalformedImageException("row " + row + " of .offload_var_table points at no variable");
            }
            long size = rows.u64(at + 8);
            String name = Objects.requireNonNullElse(variable.name(), ".offload_var_table[" + row + "]");
            // The size's top bit marks a link variable.
            Global.Kind kind = size < 0 ? Global.Kind.LINK : Global.Kind.PROGRAM;
            globals.add(new Global(name, size & Long.MAX_VALUE, variable.placement(), kind));
        }
        return globals;
    }
}
