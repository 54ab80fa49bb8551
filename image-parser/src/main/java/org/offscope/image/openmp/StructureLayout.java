package org.offscope.image.openmp;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a runtime structure.
 *
 * @param releases who writes it, for people
 */
record StructureLayout(int size, String releases, List<Slot> slots) {
    /** How a field's bytes are read and explained. */
    enum Encoding {
        U16(2),
        U32(4),
        I32(4),
        U64(8),
        POINTER(8),
        FLAG(1),
        MODE(1),
        MODE_LLVM_13(1),
        BOUND(4),
        DEBUG_KIND(4);

        final int size;

        Encoding(int size) {
            this.size = size;
        }
    }

    /** A field without its value. */
    record Slot(String name, int offset, Encoding type, String meaning) {
        Slot at(int otherOffset) {
            return new Slot(name, otherOffset, type, meaning);
        }
    }

    /** The first of {@code layouts} with this size, or null. */
    static @Nullable StructureLayout withSize(List<StructureLayout> layouts, long size) {
        for (StructureLayout layout : layouts) {
            if (layout.size() == size) {
                return layout;
            }
        }
        return null;
    }
}
