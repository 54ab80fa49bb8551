package org.offscope.image.openmp;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ExecMode;
import org.offscope.image.Field;
import org.offscope.image.Kernel;
import org.offscope.image.KernelEnvironment;
import org.offscope.image.KernelName;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Structure;

/** Finds each kernel's mode and environments among an image's variables. */
final class KernelDecoder {
    private final Map<String, Variable> variables;
    private final boolean onGpu;
    private final boolean llvm13;

    /** Without {@code -g}, thousands of kernels share one {@code ident_t}. */
    private final IdentityHashMap<Variable, Structure> idents = new IdentityHashMap<>();

    KernelDecoder(RawImage image, boolean llvm13) {
        this.variables = image.variables().byName();
        this.onGpu = image.target().isAmd() || image.target().isNvidia();
        this.llvm13 = llvm13;
    }

    Kernel decode(RawImage.Entry entry) throws MalformedImageException {
        KernelName name = KernelName.parse(entry.symbol());
        KernelEnvironment environment = onGpu ? environment(entry.symbol()) : null;
        List<Structure> modeVariables = onGpu && environment == null ? modeVariables(entry.symbol()) : List.of();
        ExecMode mode = null;
        if (environment != null) {
            mode = mode(environment.structure());
        } else if (!modeVariables.isEmpty()) {
            mode = mode(modeVariables.getFirst());
        } else if (onGpu && name.isLlvmRegion()) {
            // The runtime reasons in the same way: a region with neither symbol is an ompx_bare one.
            mode = ExecMode.Known.BARE;
        }
        return new Kernel(name, mode, environment, modeVariables, entry.kernarg(), entry.resources());
    }

    private ExecMode mode(Structure structure) {
        Field field = structure.field(Layouts.MODE_FIELD);
        if (field == null) {
            return ExecMode.Unknown.UNREADABLE;
        }
        boolean oldNumbering = llvm13 && structure.size() == 1;
        return oldNumbering ? Structures.llvm13Mode((int) field.value()) : ExecMode.fromFlags((int) field.value());
    }

    private List<Structure> modeVariables(String kernel) throws MalformedImageException {
        Variable mode = variables.get(kernel.concat(ImageDecoder.EXEC_MODE_SUFFIX));
        if (mode == null) {
            return List.of();
        }
        Structure first =
                Structures.decode("Execution mode", mode, llvm13 ? Layouts.EXEC_MODE_LLVM_13 : Layouts.EXEC_MODE);
        Variable nested = variables.get(kernel.concat("_nested_parallelism"));
        return nested == null
                ? List.of(first)
                : List.of(first, Structures.decode("Nested parallelism", nested, Layouts.NESTED_PARALLELISM));
    }

    private @Nullable KernelEnvironment environment(String kernel) throws MalformedImageException {
        Variable variable = variables.get(kernel.concat("_kernel_environment"));
        List<StructureLayout> layouts = Layouts.KERNEL_ENVIRONMENT;
        if (variable == null) {
            variable = variables.get(kernel.concat("_kernel_info"));
            layouts = Layouts.KERNEL_INFO;
        }
        if (variable == null) {
            return null;
        }
        Structure structure = Structures.decode("Kernel environment", variable, layouts);
        Structure ident = ident(follow(variable, structure.field(Layouts.IDENT_FIELD)));
        Field location = ident == null ? null : ident.field(Layouts.LOCATION_FIELD);
        Structure dynamic = dynamic(follow(variable, structure.field(Layouts.DYNAMIC_FIELD)));
        return new KernelEnvironment(structure, ident, location == null ? null : location.note(), dynamic);
    }

    private static @Nullable Variable follow(Variable variable, @Nullable Field pointer)
            throws MalformedImageException {
        return pointer == null ? null : variable.pointerAt(pointer.offset());
    }

    private @Nullable Structure ident(@Nullable Variable variable) throws MalformedImageException {
        if (variable == null || variable.size() < Layouts.IDENT_T.size()) {
            return null;
        }
        Structure ident = idents.get(variable);
        if (ident == null) {
            ident = Structures.decode("Source location (ident_t)", variable, Layouts.IDENT_T);
            idents.put(variable, ident);
        }
        return ident;
    }

    private static @Nullable Structure dynamic(@Nullable Variable variable) throws MalformedImageException {
        if (variable == null) {
            return null;
        }
        // Stripping can take the symbol, and with it the size; every known environment points at the same layout.
        return variable.name() == null
                ? Structures.decode("Dynamic environment", variable, Layouts.DYNAMIC_ENVIRONMENT.getFirst())
                : Structures.decode("Dynamic environment", variable, Layouts.DYNAMIC_ENVIRONMENT);
    }
}
