package org.offscope.image.ptx;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names declared between one pair of braces in a function. */
public final class Scope {
    final @Nullable Scope outer;
    final Map<String, Declaration> variables = new HashMap<>();
    final Map<String, Declaration> numbered = new HashMap<>();
    final Map<String, Integer> labels = new HashMap<>();
    final Map<String, List<Operand>> branchTargets = new HashMap<>();

    Scope(@Nullable Scope outer) {
        this.outer = outer;
    }

    /** The declaration of a name; for {@code %r3}, that may be {@code %r<8>}. */
    public @Nullable Declaration variable(String name) {
        int digits = name.length();
        while (digits > 0 && Character.isDigit(name.charAt(digits - 1))) {
            digits--;
        }
        Declaration found = variables.get(name);
        if (found == null && digits < name.length()) {
            found = numbered.get(name.substring(0, digits));
        }
        return found != null || outer == null ? found : outer.variable(name);
    }

    /** The index of the instruction after a label. */
    public @Nullable Integer label(String name) {
        Integer found = labels.get(name);
        return found != null || outer == null ? found : outer.label(name);
    }

    /** The labels of a {@code .branchtargets} list. */
    public @Nullable List<Operand> branchTargets(String name) {
        List<Operand> found = branchTargets.get(name);
        return found != null || outer == null ? found : outer.branchTargets(name);
    }
}
