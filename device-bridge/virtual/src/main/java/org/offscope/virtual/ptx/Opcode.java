package org.offscope.virtual.ptx;

import static org.offscope.image.ptx.Type.B16;
import static org.offscope.image.ptx.Type.B32;
import static org.offscope.image.ptx.Type.B64;
import static org.offscope.image.ptx.Type.BF16;
import static org.offscope.image.ptx.Type.F16;
import static org.offscope.image.ptx.Type.F32;
import static org.offscope.image.ptx.Type.F64;
import static org.offscope.image.ptx.Type.PRED;
import static org.offscope.image.ptx.Type.S16;
import static org.offscope.image.ptx.Type.S32;
import static org.offscope.image.ptx.Type.S64;
import static org.offscope.image.ptx.Type.U16;
import static org.offscope.image.ptx.Type.U32;
import static org.offscope.image.ptx.Type.U64;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Trap;

/** An opcode whose modifiers are taken one by one. One that is left over makes the instruction unknown. */
final class Opcode {
    static final Set<Type> INTEGERS = EnumSet.of(U16, U32, U64, S16, S32, S64);
    static final Set<Type> WORDS = EnumSet.of(U32, S32);
    static final Set<Type> BITS = EnumSet.of(B16, B32, B64);
    static final Set<Type> FLOATS = EnumSet.of(F16, BF16, F32, F64);
    static final Set<Type> DATA = EnumSet.complementOf(EnumSet.of(PRED));

    private static final Pattern CACHE_HINT =
            Pattern.compile("nc|ca|cg|cs|lu|cv|wb|wt|L[12]::(evict_(normal|unchanged|first|last)|no_allocate|\\d+B)");
    private static final Pattern PAIR = Pattern.compile("(b?f16|f32|[su]16)x2");

    final String name;
    private final String spelling;
    private final List<String> modifiers;

    Opcode(String spelling) {
        this.spelling = spelling;
        String plain = spelling.replace("shared::cta", "shared")
                .replace("param::entry", "param")
                .replace("param::func", "param");
        modifiers = new ArrayList<>(List.of(plain.split("\\.", -1)));
        name = modifiers.removeFirst();
    }

    boolean take(String modifier) {
        return modifiers.remove(modifier);
    }

    /** The first of some alternatives that is there; empty if none is. */
    String takeOneOf(String... alternatives) {
        for (String alternative : alternatives) {
            if (take(alternative)) {
                return alternative;
            }
        }
        return "";
    }

    /** As {@link #takeOneOf}, but one must be there. */
    String requireOneOf(String... alternatives) {
        String found = takeOneOf(alternatives);
        require(!found.isEmpty());
        return found;
    }

    void require(boolean valid) {
        if (!valid) {
            throw unknown();
        }
    }

    /** Takes the modifiers about order and scope, and returns whether threads may talk through this access. */
    boolean takeOrdering() {
        takeOneOf("cta", "gpu", "sys");
        return !take("weak")
                && !takeOneOf("volatile", "relaxed", "acquire", "release", "acq_rel")
                        .isEmpty();
    }

    /** There are no caches here. */
    void dropCacheHints() {
        modifiers.removeIf(modifier -> CACHE_HINT.matcher(modifier).matches());
    }

    /** Whether the first type is one like {@code f16x2}; if so, it now reads as that of one half. */
    boolean takePair() {
        for (int i = 0; i < modifiers.size() && Type.named(modifiers.get(i)) == null; i++) {
            String modifier = modifiers.get(i);
            if (modifier.endsWith("x2") && PAIR.matcher(modifier).matches()) {
                modifiers.set(i, modifier.substring(0, modifier.length() - 2));
                return true;
            }
        }
        return false;
    }

    boolean hasFloatType() {
        return modifiers.stream().anyMatch(modifier -> modifier.startsWith("f") || modifier.startsWith("bf"));
    }

    /** The elements that {@code .v2} and its like ask for, or 1. */
    int takeElements() {
        String vector = takeOneOf("v2", "v4", "v8");
        return vector.isEmpty() ? 1 : vector.charAt(1) - '0';
    }

    Type takeType(Type first, Type... others) {
        return takeType(EnumSet.of(first, others));
    }

    /** Takes the first type, which must be one of those allowed. */
    Type takeType(Set<Type> allowed) {
        for (int i = 0; i < modifiers.size(); i++) {
            Type type = Type.named(modifiers.get(i));
            if (type != null) {
                require(allowed.contains(type));
                modifiers.remove(i);
                return type;
            }
        }
        throw unknown();
    }

    void requireAllTaken() {
        require(modifiers.isEmpty());
    }

    Trap unknown() {
        return Trap.unsupported("the instruction " + spelling + " is unknown");
    }
}
