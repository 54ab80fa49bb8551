package org.offscope.image.nvidia;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.offscope.image.ImageFormat;
import org.offscope.image.Kernarg;
import org.offscope.image.KernelArgument;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Placement;
import org.offscope.image.Resource;
import org.offscope.image.Resources;
import org.offscope.image.Target;
import org.offscope.image.io.Bytes;
import org.offscope.image.io.Limits;
import org.offscope.image.openmp.RawImage;
import org.offscope.image.openmp.Variable;
import org.offscope.image.openmp.Variables;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Function;
import org.offscope.image.ptx.PtxModule;

/** Reads the declarations of PTX text. NUL bytes separate modules: GCC makes two dozen for one program. */
public final class PtxReader implements Variables {
    /** How far into a file the first directive may be, after comments. */
    private static final int HEAD_BYTES = 16 * 1024;

    private static final String GCC_PREAMBLE = "// BEGIN PREAMBLE";

    private final Map<String, Variable> variables = new LinkedHashMap<>();
    private final Set<String> functions = new HashSet<>();

    private PtxReader() {}

    /** Whether the first thing after any comments is a PTX version and target. */
    public static boolean startsModule(Bytes bytes) throws MalformedImageException {
        Bytes head = bytes.slice(0, Math.min(bytes.size(), HEAD_BYTES), "the text");
        return PtxModule.startsIn(head.slice(0, head.find(0, "\0"), "the text").text());
    }

    /** Reads one module, or the several that GCC writes with a NUL after each. */
    public static RawImage read(Bytes bytes) throws MalformedImageException {
        PtxReader program = new PtxReader();
        List<RawImage.Entry> kernels = new ArrayList<>();
        String arch = "";
        long length = 0;
        for (long start = 0, end; (end = bytes.find(start, "\0")) > start; start = end + 1) {
            PtxModule module =
                    PtxModule.outline(bytes.slice(start, end - start, "the PTX").text());
            // GCC puts the program first. Its libraries name an older target, and their variables are not the user's.
            if (start == 0 || !bytes.matches(0, GCC_PREAMBLE)) {
                arch = arch.isEmpty() ? module.target() : arch;
                program.add(module);
            }
            for (Function function : module.functions()) {
                if (function.kernel()) {
                    kernels.add(entryOf(function));
                }
            }
            length = end;
        }
        if (arch.isEmpty()) {
            throw new MalformedImageException("the PTX has no .target");
        }
        return new RawImage(
                new Target(ImageFormat.PTX, arch),
                bytes.slice(0, length, "the PTX"),
                List.of(),
                kernels,
                program,
                null);
    }

    @Override
    public Map<String, Variable> byName() {
        return variables;
    }

    @Override
    public boolean definesFunction(String name) {
        return functions.contains(name);
    }

    private void add(PtxModule module) {
        module.functions().forEach(function -> functions.add(function.name()));
        for (Declaration declared : module.variables()) {
            boolean exported = module.linkage().get(declared.name()) != PtxModule.Linkage.PRIVATE;
            String space = "." + declared.space().name().toLowerCase(Locale.ROOT);
            Placement placement = new Placement(space, Placement.Storage.INITIALISER, OptionalLong.empty(), exported);
            variables.put(declared.name(), new PtxVariable(declared, placement, variables));
        }
    }

    private static RawImage.Entry entryOf(Function kernel) throws MalformedImageException {
        List<KernelArgument> arguments = new ArrayList<>();
        int size = 0;
        for (Declaration parameter : kernel.parameters()) {
            int offset = parameter.alignedFrom(size);
            size = Limits.kernargBytes(offset + parameter.size());
            arguments.add(new KernelArgument(offset, size - offset, KernelArgument.PARAM, null));
        }
        Map<Resource, Long> resources =
                kernel.maxThreads() > 0 ? Map.of(Resource.MAX_THREADS, (long) kernel.maxThreads()) : Map.of();
        return new RawImage.Entry(kernel.name(), new Kernarg(size, arguments, true, false), new Resources(resources));
    }
}
