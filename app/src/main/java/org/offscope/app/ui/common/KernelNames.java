package org.offscope.app.ui.common;

import java.util.regex.Pattern;
import org.offscope.trace.TracedKernel;

/** Kernels' names for where there is little room. */
public final class KernelNames {
    private static final Pattern BRACKETED = Pattern.compile("<[^<>]*>|\\([^()]*\\)");

    private KernelNames() {}

    /** Without scopes and template arguments: {@code triad:187} for {@code OMPStream<double>::triad:187}. */
    public static String shortOf(TracedKernel kernel) {
        String name = kernel.label();
        for (String longer = "";
                !longer.equals(name);
                name = BRACKETED.matcher(name).replaceAll("")) {
            longer = name;
        }
        return name.replaceFirst("^.*::", "");
    }
}
