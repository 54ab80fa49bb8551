package org.offscope.image.dwarf;

import java.util.HashMap;
import java.util.Map;

/** How clang describes the variables that a region captures. The region's function has their names and types, and its wrapper tells how they are passed. */
public final class Captures {
    /** What follows a wrapper's symbol in that of the function with the region's code. */
    public static final String BODY = "_debug__";

    /** An array of variable length is described as its first element, after a parameter of this name for each dimension. */
    public static final String LENGTH = "vla";

    private Captures() {}

    /** The names that a wrapper takes by reference, each with the number of {@link #LENGTH}s that come before it. */
    public static Map<String, Integer> byReference(Die wrapper) {
        Map<String, Integer> found = new HashMap<>();
        int lengths = 0;
        for (Die each : wrapper.parameters()) {
            if (each.type() instanceof DataType.Pointer pointer && pointer.isReference()) {
                found.put(each.name(), lengths);
            }
            lengths = each.name().equals(LENGTH) ? lengths + 1 : 0;
        }
        return found;
    }

    /** The lengths come outermost first. Without any, it is the element itself. */
    public static DataType arrayOf(DataType element, long[] lengths) {
        DataType type = element;
        for (int i = lengths.length - 1; i >= 0; i--) {
            type = new DataType.Array(type, 0, lengths[i], type.bytes());
        }
        return type;
    }
}
