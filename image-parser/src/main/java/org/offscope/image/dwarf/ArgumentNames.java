package org.offscope.image.dwarf;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.image.Kernarg;
import org.offscope.image.KernelArgument;
import org.offscope.image.KernelName;
import org.offscope.image.openmp.RawImage;

/** Names kernel arguments from DWARF: the image's own, or else that of the host's version of a target region. */
public final class ArgumentNames {
    /** Reading more would take longer than all else that is done with a file. */
    private static final long MOST_DWARF_BYTES = 32 << 20;

    /** The launch environment, which from LLVM 18 comes first on the device alone. */
    public static final String HIDDEN = "dyn_ptr";

    private final MemorySegment file;
    private @Nullable Map<String, List<String>> byFunction;

    public ArgumentNames(MemorySegment file) {
        this.file = file;
    }

    /** The image, with the names that it or this file knows. */
    public RawImage apply(RawImage image) {
        ArgumentNames own = new ArgumentNames(image.bytes().segment());
        List<RawImage.Entry> entries =
                image.entries().stream().map(entry -> named(entry, own)).toList();
        return new RawImage(
                image.target(), image.bytes(), image.producers(), entries, image.variables(), image.variableTable());
    }

    private RawImage.Entry named(RawImage.Entry entry, ArgumentNames own) {
        Kernarg kernarg = entry.kernarg();
        if (kernarg == null || kernarg.explicitCount() == 0) {
            return entry;
        }
        boolean isRegion = entry.symbol().startsWith(KernelName.LLVM_PREFIX);
        List<String> names = new ArrayList<>(own.of(entry.symbol()));
        if (names.isEmpty() && isRegion) {
            names.addAll(of(entry.symbol()));
            if (!names.isEmpty() && !names.contains(HIDDEN) && names.size() + 1 == kernarg.explicitCount()) {
                names.addFirst(HIDDEN);
            }
        }
        if (names.size() != kernarg.explicitCount()) {
            return entry;
        }
        List<KernelArgument> arguments = new ArrayList<>();
        for (KernelArgument each : kernarg.arguments()) {
            String name = each.isImplicit() ? "" : names.removeFirst();
            arguments.add(
                    each.name() != null || name.isEmpty()
                            ? each
                            : new KernelArgument(each.offset(), each.size(), each.kind(), name));
        }
        return new RawImage.Entry(
                entry.symbol(),
                new Kernarg(kernarg.size(), arguments, kernarg.described(), kernarg.hasImplicitBlock()),
                entry.resources());
    }

    private List<String> of(String symbol) {
        if (byFunction == null) {
            Map<String, List<String>> found = new HashMap<>();
            DebugInfo info = DebugInfo.of(file);
            if (info.bytes() <= MOST_DWARF_BYTES) {
                info.functions()
                        .forEach(function -> found.putIfAbsent(
                                function.symbol(),
                                function.parameters().stream().map(Die::name).toList()));
            }
            byFunction = found;
        }
        return byFunction.getOrDefault(symbol, List.of());
    }
}
