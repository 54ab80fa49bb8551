package org.offscope.virtual;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.offscope.image.ptx.Type;

/** An opcode whose modifiers are taken one by one. One that is left over makes the instruction unknown. */
final class Opcode {
    final String name;
    private final String spelling;
    private final List<String> modifiers;

    Opcode(String spelling) {
        this.spelling = spelling;
        modifiers = new ArrayList<>(List.of(spelling.replace("::cta", "").split("\\.", -1)));
        name = modifiers.removeFirst();
    }

    boolean take(String modifier) {
        return modifiers.remove(modifier);
    }

    /** Returns whether the modifier was there. */
    boolean replace(String modifier, String replacement) {
        return Collections.replaceAll(modifiers, modifier, replacement);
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

    /** Takes the modifiers about caches and ordering. All accesses happen in one order here, so they mean nothing. */
    void dropOrderingAndCaching() {
        modifiers.removeAll(List.of(
                "weak",
                "volatile",
                "relaxed",
                "acquire",
                "release",
                "acq_rel",
                "sc",
                "cta",
                "gpu",
                "sys",
                "gl",
                "nc",
                "ca",
                "cg",
                "cs",
                "lu",
                "cv",
                "wb",
                "wt"));
        modifiers.removeIf(modifier -> modifier.startsWith("L1") || modifier.startsWith("L2"));
    }

    boolean hasFloatType() {
        return modifiers.contains("f32") || modifiers.contains("f64") || modifiers.contains("f16");
    }

    boolean hasWholeRounding() {
        return modifiers.stream().anyMatch(modifier -> modifier.matches("r[nzmp]i"));
    }

    /** Takes the first type. */
    Type takeType() {
        for (int i = 0; i < modifiers.size(); i++) {
            Type type = Type.named(modifiers.get(i));
            if (type != null) {
                modifiers.remove(i);
                return type;
            }
        }
        throw unknown();
    }

    void requireAllTaken() {
        if (!modifiers.isEmpty()) {
            throw unknown();
        }
    }

    Trap unknown() {
        return Trap.unsupported("the instruction " + spelling + " is unknown");
    }
}
