package org.offscope.trace.recording;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.offscope.image.KernelName;

/** Turns the symbol of a variable back into the name that its author wrote. */
public final class VariableNames {
    /** GCC numbers the static variables of functions, and those that link-time optimisation makes private. */
    private static final Pattern NUMBERING = Pattern.compile("(?<=.)(\\.lto_priv)?\\.\\d+$");

    private static final Pattern OF_FORTRAN_MODULE = Pattern.compile("__([a-z]\\w*)_MOD_(\\w+)");

    private VariableNames() {}

    /** The name for a symbol. */
    public static String ofSymbol(String symbol) {
        String plain = NUMBERING.matcher(symbol).replaceFirst("");
        Matcher fortran = OF_FORTRAN_MODULE.matcher(plain);
        return fortran.matches()
                ? fortran.group(1) + "::" + fortran.group(2)
                : KernelName.parse(plain).demangled();
    }
}
