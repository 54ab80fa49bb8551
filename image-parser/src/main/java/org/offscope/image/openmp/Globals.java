package org.offscope.image.openmp;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.offscope.image.Global;
import org.offscope.image.KernelName;

/** Picks an image's device variables out of its symbols. */
final class Globals {
    /** Strings, constants and other data that no source declares. */
    private static final List<String> NAMELESS = List.of(
            ".",
            "$",
            "_$_",
            "__unnamed",
            "__const.",
            "__const_$_",
            "__PRETTY_FUNCTION__",
            "__FUNCTION__",
            "__func__",
            "llvm.",
            "anon.",
            "anon_$_",
            KernelName.LLVM_PREFIX);

    private static final List<String> RUNTIME = List.of(
            "__",
            "_ZN4ompx",
            "_ZN4_OMP",
            "_ZN12_GLOBAL__N_122SharedMemorySmartStack",
            "_ZL5Level",
            "_ZL29SharedMemVariable",
            "_shared",
            "IsSPMDMode",
            "DynamicSharedBuffer",
            "omptarget_",
            "gomp_",
            "nvptx_",
            "completed.");

    private Globals() {}

    static List<Global> of(RawImage image) {
        if (image.variableTable() != null) {
            return image.variableTable();
        }
        List<Global> own = new ArrayList<>();
        List<Global> runtime = new ArrayList<>();
        for (Map.Entry<String, Variable> entry : image.variables().byName().entrySet()) {
            String name = entry.getKey();
            Variable variable = entry.getValue();
            if (!startsWithAny(name, NAMELESS) && !isKernelPart(name, variable) && variable.size() > 0) {
                Global global = new Global(name, variable.size(), variable.placement(), kind(name));
                (global.kind() == Global.Kind.RUNTIME ? runtime : own).add(global);
            }
        }
        own.addAll(runtime);
        return own;
    }

    /** An AMD kernel descriptor, or the parameter bank of a kernel in a relocatable cubin. */
    private static boolean isKernelPart(String name, Variable variable) {
        return name.isEmpty()
                || name.endsWith(".kd")
                || variable.placement().section().startsWith(".nv.constant0.");
    }

    private static Global.Kind kind(String name) {
        if (name.endsWith("_decl_tgt_ref_ptr") || name.endsWith("$linkptr")) {
            return Global.Kind.LINK;
        }
        // gfortran's module variables start with two underscores as well.
        return startsWithAny(name, RUNTIME) && !name.contains("_MOD_") ? Global.Kind.RUNTIME : Global.Kind.PROGRAM;
    }

    private static boolean startsWithAny(String name, List<String> prefixes) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
