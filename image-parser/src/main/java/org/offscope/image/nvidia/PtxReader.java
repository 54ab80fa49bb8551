package org.offscope.image.nvidia;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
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

/** Reads the declarations of PTX text. NUL bytes separate modules: GCC makes two dozen for one program. */
public final class PtxReader implements Variables {
    /** How far into a file the first directive may be, after comments. */
    private static final int HEAD_BYTES = 16 * 1024;

    private static final String GCC_PREAMBLE = "// BEGIN PREAMBLE";

    private final Map<String, Variable> variables = new LinkedHashMap<>();
    private final Set<String> functions = new HashSet<>();
    private final List<RawImage.Entry> kernels = new ArrayList<>();
    private @Nullable String arch;

    private PtxReader() {}

    /** Whether the first thing after any comments is a PTX version and target. */
    public static boolean startsModule(Bytes bytes) throws MalformedImageException {
        byte[] head =
                bytes.slice(0, Math.min(bytes.size(), HEAD_BYTES), "the text").toArray();
        PtxLexer in = new PtxLexer(head, 0, moduleEnd(head, 0));
        return in.next().equals(".version") && !in.next().isEmpty() && in.next().equals(".target");
    }

    /** Reads one module, or the several that GCC writes with a NUL after each. */
    public static RawImage read(Bytes bytes) throws MalformedImageException {
        byte[] text = bytes.toArray();
        PtxReader program = new PtxReader();
        PtxReader libraries = new PtxReader();
        int length = 0;
        for (int start = 0; start < text.length; start = length + 1) {
            int end = moduleEnd(text, start);
            if (end == start) {
                break;
            }
            // GCC puts the program first. Its libraries name an older target, and their variables are not the user's.
            boolean library = start > 0 && bytes.matches(0, GCC_PREAMBLE);
            (library ? libraries : program).readModule(new PtxLexer(text, start, end));
            length = end;
        }
        if (program.arch == null) {
            throw new MalformedImageException("the PTX has no .target");
        }
        program.kernels.addAll(libraries.kernels);
        Target target = new Target(ImageFormat.PTX, program.arch);
        return new RawImage(target, bytes.slice(0, length, "the PTX"), List.of(), program.kernels, program, null);
    }

    @Override
    public Map<String, Variable> byName() {
        return variables;
    }

    @Override
    public boolean definesFunction(String name) {
        return functions.contains(name);
    }

    private static int moduleEnd(byte[] text, int start) {
        int end = start;
        while (end < text.length && text[end] != 0) {
            end++;
        }
        return end;
    }

    private void readModule(PtxLexer in) throws MalformedImageException {
        String previous = PtxLexer.END;
        for (String token = in.next(); !token.equals(PtxLexer.END); token = in.next()) {
            switch (token) {
                case ".target" -> {
                    String target = in.require("the header");
                    arch = arch == null ? target : arch;
                }
                case ".entry" -> readKernel(in);
                case ".func" -> readFunction(in);
                case ".global", ".const", ".shared" -> readVariable(in, token, previous);
                case "{" -> in.skipPast('}', "a section");
                default -> {}
            }
            previous = token;
        }
    }

    private void readVariable(PtxLexer in, String space, String linkage) throws MalformedImageException {
        boolean exported = linkage.equals(".visible") || linkage.equals(".weak") || linkage.equals(".common");
        PtxDeclaration declaration = PtxDeclaration.read(in);
        PtxLexer initialiser = in.accept('=') ? in.fork() : null;
        in.skipPast(';', "the declaration of " + declaration.name());
        if (!linkage.equals(".extern")) {
            Placement placement = new Placement(space, Placement.Storage.INITIALISER, OptionalLong.empty(), exported);
            variables.put(declaration.name(), new PtxVariable(declaration, placement, initialiser, variables));
        }
    }

    private void readFunction(PtxLexer in) throws MalformedImageException {
        String name = in.require("a function");
        while (name.equals("(") || name.startsWith(".") || name.equals(")")) {
            if (name.equals("(")) {
                in.skipPast(')', "a function");
            }
            name = in.require("a function");
        }
        if (readToBody(in, name, new EnumMap<>(Resource.class))) {
            functions.add(name);
        }
    }

    private void readKernel(PtxLexer in) throws MalformedImageException {
        String name = in.require("a kernel");
        List<KernelArgument> arguments = new ArrayList<>();
        int size = 0;
        if (in.accept('(') && !in.accept(')')) {
            do {
                PtxDeclaration parameter = PtxDeclaration.read(in);
                int offset = Math.ceilDiv(size, parameter.alignment()) * parameter.alignment();
                size = Limits.kernargBytes(offset + parameter.size());
                arguments.add(new KernelArgument(offset, size - offset, KernelArgument.PARAM, null));
            } while (in.accept(','));
        }
        Map<Resource, Long> resources = new EnumMap<>(Resource.class);
        if (readToBody(in, name, resources)) {
            kernels.add(new RawImage.Entry(name, new Kernarg(size, arguments, true, false), new Resources(resources)));
        }
    }

    /** Reads the rest of a function's head and skips its body. False for a mere declaration. */
    private static boolean readToBody(PtxLexer in, String name, Map<Resource, Long> resources)
            throws MalformedImageException {
        while (true) {
            switch (in.require(name)) {
                case ".maxntid", ".reqntid" -> {
                    long threads = 1;
                    do {
                        threads *= in.count();
                    } while (in.accept(','));
                    resources.put(Resource.MAX_THREADS, threads);
                }
                case ".pragma" -> in.skipPast(';', name);
                case "{" -> {
                    in.skipPast('}', name);
                    return true;
                }
                case ";" -> {
                    return false;
                }
                default -> {}
            }
        }
    }
}
