package org.offscope.image.openmp;

import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.image.ExecMode;
import org.offscope.image.Field;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Structure;
import org.offscope.image.openmp.StructureLayout.Slot;

/** Takes variables apart by their layouts. */
final class Structures {
    /** The runtime's structures have 48 bytes at most. */
    private static final int LARGEST = 4096;

    private static final int LONGEST_LOCATION = 16 * 1024;

    private Structures() {}

    /** Decodes a named variable by the layout of its size, or keeps it raw if no layout has that size. */
    static Structure decode(String title, Variable variable, List<StructureLayout> layouts)
            throws MalformedImageException {
        StructureLayout layout = StructureLayout.withSize(layouts, variable.size());
        if (layout != null) {
            return decode(title, variable, layout);
        }
        if (variable.size() < 0 || variable.size() > LARGEST) {
            throw new MalformedImageException(variable.name() + " claims " + Long.toUnsignedString(variable.size())
                    + " bytes; the limit for a runtime structure is " + LARGEST);
        }
        MemorySegment raw = MemorySegment.ofArray(variable.readUpTo(LARGEST));
        return new Structure(title, variable.name(), Structure.UNKNOWN_LAYOUT, variable.placement(), raw, List.of());
    }

    static Structure decode(String title, Variable variable, StructureLayout layout) throws MalformedImageException {
        byte[] bytes = variable.read(layout.size());
        List<Field> fields = new ArrayList<>(layout.slots().size());
        for (Slot slot : layout.slots()) {
            long value = value(bytes, slot);
            boolean pointer = slot.type() == StructureLayout.Encoding.POINTER;
            String note = pointer ? target(variable.pointerAt(slot.offset()), slot) : note(slot, value);
            fields.add(new Field(slot.name(), slot.offset(), slot.type().size, pointer, value, note, slot.meaning()));
        }
        MemorySegment copy = MemorySegment.ofArray(bytes);
        return new Structure(title, variable.name(), layout.releases(), variable.placement(), copy, fields);
    }

    /** The C string that a variable starts with. */
    static String string(Variable variable) throws MalformedImageException {
        // Nameless data reaches to the end of its section, so try a short read first.
        for (int limit = 256; ; limit *= 8) {
            byte[] bytes = variable.readUpTo(limit);
            int end = 0;
            while (end < bytes.length && bytes[end] != 0) {
                end++;
            }
            if (end < limit || limit >= LONGEST_LOCATION) {
                return new String(bytes, 0, end, StandardCharsets.UTF_8);
            }
        }
    }

    /** LLVM 13 counted SPMD, generic and generic-SPMD from 0. */
    static ExecMode llvm13Mode(int value) {
        return switch (value) {
            case 0 -> ExecMode.Known.SPMD;
            case 1 -> ExecMode.Known.GENERIC;
            case 2 -> ExecMode.Known.GENERIC_SPMD;
            default -> new ExecMode.Unknown(value);
        };
    }

    private static long value(byte[] bytes, Slot slot) {
        long value = 0;
        for (int i = slot.type().size - 1; i >= 0; i--) {
            value = value << 8 | Byte.toUnsignedInt(bytes[slot.offset() + i]);
        }
        boolean signed = slot.type() == StructureLayout.Encoding.I32 || slot.type() == StructureLayout.Encoding.BOUND;
        return signed ? (int) value : value;
    }

    private static @Nullable String note(Slot slot, long value) {
        return switch (slot.type()) {
            case FLAG -> value == 0 ? "no" : "yes";
            case MODE -> ExecMode.fromFlags((int) value).id();
            case MODE_LLVM_13 -> llvm13Mode((int) value).id();
            case BOUND -> value <= 0 ? "no bound" : null;
            case DEBUG_KIND -> new DebugKind((int) value).names();
            case U16, U32, I32, U64, POINTER -> null;
        };
    }

    private static @Nullable String target(@Nullable Variable target, Slot slot) throws MalformedImageException {
        if (target == null) {
            return null;
        }
        if (slot.name().equals(Layouts.LOCATION_FIELD)) {
            return string(target);
        }
        return "into ".concat(target.placement().section());
    }
}
