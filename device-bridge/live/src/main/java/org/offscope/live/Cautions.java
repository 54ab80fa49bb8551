package org.offscope.live;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.offscope.image.DebugBit;
import org.offscope.image.DebugKind;
import org.offscope.image.DebugVerdict;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageReader;
import org.offscope.image.MalformedImageException;
import org.offscope.live.virtual.DeviceChoice;
import org.offscope.trace.EmbeddedImage;
import org.offscope.trace.Trace;

/** Finds the DebugKind bits that are known to misbehave in a program's images, such as a trace that runs away. */
public final class Cautions {
    private Cautions() {}

    /** Looks into the program's file before it runs. A script or an unreadable file gives none. */
    public static List<String> ofProgram(LaunchRequest request) {
        DebugKind kind = kindOf(request);
        return kind.has(DebugBit.FUNCTION_TRACING) && isNative(request) ? of(imagesOf(request), kind) : List.of();
    }

    /** Those of {@link #ofProgram}, and why a function trace that the launch asks for will not come. */
    public static List<String> withSilence(LaunchRequest request) {
        DebugKind kind = kindOf(request);
        if (!kind.has(DebugBit.FUNCTION_TRACING)) {
            return List.of();
        }
        List<DeviceImage> images = imagesOf(request);
        List<String> sentences = new ArrayList<>(isNative(request) ? of(images, kind) : List.of());
        whySilent(images).ifPresent(sentences::add);
        return sentences;
    }

    /** Why a replay will print no function trace, if it asks for one. */
    public static Optional<String> ofSilence(Trace recorded, DebugKind kind) {
        return kind.has(DebugBit.FUNCTION_TRACING) ? whySilent(read(recorded.images())) : Optional.empty();
    }

    private static DebugKind kindOf(LaunchRequest request) {
        return Objects.requireNonNullElse(request.debugKind(), new DebugKind(0));
    }

    /** The virtual device repairs the trace that runs away. */
    private static boolean isNative(LaunchRequest request) {
        return !(request.device() instanceof DeviceChoice.Virtual);
    }

    private static Optional<String> whySilent(List<DeviceImage> images) {
        List<DebugVerdict> verdicts = images.stream()
                .map(image -> image.debugVerdict(DebugBit.FUNCTION_TRACING))
                .toList();
        return verdicts.stream().anyMatch(verdict -> verdict.answer() != DebugVerdict.Answer.NO)
                ? Optional.empty()
                : verdicts.stream()
                        .findFirst()
                        .map(verdict -> "the program's images will print no function trace. " + verdict.evidence() + " "
                                + verdict.remedy());
    }

    private static List<DeviceImage> imagesOf(LaunchRequest request) {
        try {
            return ImageReader.read(programFile(request)).images();
        } catch (IOException | InvalidPathException _) {
            return List.of();
        }
    }

    /** The file that a launch would execute, as far as it can be told. */
    public static Path programFile(LaunchRequest request) {
        String program = request.command().getFirst();
        String searchPath = program.contains("/") ? "" : System.getenv().getOrDefault("PATH", "");
        for (String folder : searchPath.split(":", -1)) {
            Path candidate = request.directory().resolve(folder).resolve(program);
            if (Files.isExecutable(candidate)) {
                return candidate;
            }
        }
        return Path.of(program);
    }

    static List<String> ofImages(List<EmbeddedImage> embedded, DebugKind kind) {
        return of(read(embedded), kind);
    }

    private static List<DeviceImage> read(List<EmbeddedImage> embedded) {
        List<DeviceImage> images = new ArrayList<>();
        for (EmbeddedImage image : embedded) {
            try {
                images.addAll(ImageReader.read(image.bytes(), image.owner()).images());
            } catch (MalformedImageException _) {
                // Nothing is known against an image of an unknown kind.
            }
        }
        return images;
    }

    /** A sentence for each of the images that a bit of {@code kind} is known to misbehave in. */
    public static List<String> of(List<DeviceImage> images, DebugKind kind) {
        Set<String> sentences = new LinkedHashSet<>();
        for (DeviceImage image : images) {
            for (DebugBit bit : DebugBit.values()) {
                String caution = kind.has(bit) ? image.debugVerdict(bit).caution() : null;
                if (caution != null) {
                    sentences.add(image.label() + ": " + caution);
                }
            }
        }
        return List.copyOf(sentences);
    }
}
