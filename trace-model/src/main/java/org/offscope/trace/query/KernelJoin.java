package org.offscope.trace.query;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageFormat;
import org.offscope.image.Kernel;
import org.offscope.image.KernelEnvironment;
import org.offscope.image.KernelName;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TracedKernel;

/** Finds a traced kernel in device images, also in those of another build, whose symbols carry other ids. */
public final class KernelJoin {
    /** On what evidence a kernel was found. */
    public enum Basis {
        SYMBOL("Same symbol as in the image."),
        FUNCTION_AND_LINE("Inferred: the image is another build, with a kernel of this function and line."),
        LINE("Inferred: the source names no function, and only one kernel of the images is on this line."),
        NONE("No open image has this kernel; open the program's binary to see its environment and layout.");

        private final String explanation;

        Basis(String explanation) {
            this.explanation = explanation;
        }

        /** One sentence for the user. */
        public String explanation() {
            return explanation;
        }
    }

    /** The same target region in each image that has it, GPU images first. */
    public record Match(List<ImageKernel> kernels, Basis basis) {
        static final Match NONE = new Match(List.of(), Basis.NONE);
    }

    private final Map<String, List<ImageKernel>> byIdentity = new HashMap<>();
    private final Map<Integer, List<ImageKernel>> byLine = new HashMap<>();

    public KernelJoin(List<DeviceImage> images) {
        Comparator<DeviceImage> gpuFirst = Comparator.comparing(image -> image.format() == ImageFormat.HOST_ELF);
        for (DeviceImage image : images.stream().sorted(gpuFirst).toList()) {
            for (Kernel kernel : image.kernels()) {
                ImageKernel found = new ImageKernel(image, kernel);
                byIdentity
                        .computeIfAbsent(kernel.name().identity(), _ -> new ArrayList<>())
                        .add(found);
                byLine.computeIfAbsent(kernel.name().line(), _ -> new ArrayList<>())
                        .add(found);
            }
        }
    }

    /** The kernels that {@code traced} stands for. */
    public Match match(TracedKernel traced) {
        KernelName name = traced.name();
        SourceLocation location = traced.location();
        if (name != null) {
            List<ImageKernel> alike = byIdentity.getOrDefault(name.identity(), List.of());
            List<DeviceImage> exactIn = alike.stream()
                    .filter(found -> hasSymbol(found, name))
                    .map(ImageKernel::image)
                    .toList();
            // Static functions of two files can share a name and a line; then the symbol or the file decides.
            List<ImageKernel> kept = alike.stream()
                    .filter(found -> exactIn.contains(found.image())
                            ? hasSymbol(found, name)
                            : location == null || mayBeIn(found.kernel(), location))
                    .toList();
            if (kept.isEmpty()) {
                return Match.NONE;
            }
            return new Match(kept, exactIn.contains(kept.getFirst().image()) ? Basis.SYMBOL : Basis.FUNCTION_AND_LINE);
        }
        return location == null || location.line() == 0 ? Match.NONE : matchLine(location);
    }

    /** PTX has no dots in names, so GCC's device code spells {@code f._omp_fn.0} with dollar signs. */
    private static boolean hasSymbol(ImageKernel found, KernelName name) {
        return found.kernel()
                .name()
                .symbol()
                .replace('$', '.')
                .equals(name.symbol().replace('$', '.'));
    }

    private Match matchLine(SourceLocation location) {
        List<ImageKernel> onLine = byLine.getOrDefault(location.line(), List.of()).stream()
                .filter(found -> mayBeIn(found.kernel(), location))
                .toList();
        long regions = onLine.stream()
                .map(found -> found.kernel().name().identity())
                .distinct()
                .count();
        return regions == 1 ? new Match(onLine, Basis.LINE) : Match.NONE;
    }

    private static boolean mayBeIn(Kernel kernel, SourceLocation location) {
        KernelEnvironment environment = kernel.environment();
        String file = environment == null ? null : environment.sourceFile();
        return file == null || new SourceLocation(file, 0, 0).fileName().equals(location.fileName());
    }
}
