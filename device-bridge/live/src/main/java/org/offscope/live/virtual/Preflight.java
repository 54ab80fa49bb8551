package org.offscope.live.virtual;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOFunction;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageFormat;
import org.offscope.image.ImageReader;
import org.offscope.image.MalformedImageException;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.Section;
import org.offscope.image.elf.Symbol;
import org.offscope.image.io.Bytes;
import org.offscope.live.DebuggerException;
import org.offscope.virtual.Program;

/** Looks into a program's file before it runs. A script, or a program whose kernels are in libraries, tells nothing. */
final class Preflight {
    private static final String LLVM_RUNTIME = "libomptarget.so.";
    private static final long NEEDED = 1;
    private static final long RPATH = 15;
    private static final long RUNPATH = 29;

    private Preflight() {}

    /** Refuses a program whose images cannot run on the virtual device. Gives the processor that the device is to be, where that needs saying. */
    static Optional<String> check(Path program, String arch) throws IOException {
        List<DeviceImage> images;
        try {
            images = ImageReader.read(program).images();
        } catch (IOException _) {
            return Optional.empty();
        }
        return images.isEmpty()
                ? Optional.empty()
                : Optional.of(choose(images, arch, String.valueOf(program.getFileName())))
                        .filter(image -> image.target().isAmd())
                        .map(DeviceImage::arch);
    }

    /** The first image that can run, with NVIDIA's before AMD's. {@code arch} is the processor that the user asked for, or empty. */
    static DeviceImage choose(List<DeviceImage> images, String arch, String owner) throws IOException {
        String targets = images.stream().map(DeviceImage::label).distinct().collect(Collectors.joining(", "));
        String obstacle = arch.isEmpty()
                ? "it has no image for an NVIDIA GPU, gfx90a or gfx942, only " + targets
                        + "; build it again with -g and --offload-arch=sm_80 or gfx90a (GCC: -foffload=nvptx-none)"
                : "it has no image for " + arch + " that can run there, only " + targets;
        for (DeviceImage image : images.stream()
                .sorted(Comparator.comparing(each -> each.target().isAmd()))
                .toList()) {
            // GCC's runtime asks more of HSA than the stand-in has.
            boolean isOfGcc = image.target().isAmd()
                    && image.kernels().stream()
                            .anyMatch(kernel -> kernel.kernarg() != null
                                    && !kernel.kernarg().described());
            if (Program.canRun(image.target()) && !isOfGcc && (arch.isEmpty() || arch.equals(image.arch()))) {
                Optional<String> own =
                        image.format() == ImageFormat.CUBIN ? Program.obstacleIn(image.bytes()) : Optional.empty();
                if (own.isEmpty()) {
                    return image;
                }
                obstacle = own.get();
            }
        }
        throw new DebuggerException(owner + " cannot run on the virtual device: " + obstacle + ".");
    }

    /** The functions of HIP's runtime that a program imports and the stand-in driver lacks. */
    static List<String> lackingEntryPoints(Path program, Path driver) {
        List<String> wanted = new ArrayList<>(dynamicSymbols(program, false));
        wanted.removeIf(name -> !name.matches("(__)?hip[A-Z]\\w*"));
        wanted.removeAll(wanted.isEmpty() ? List.of() : dynamicSymbols(driver, true));
        return wanted;
    }

    private static List<String> dynamicSymbols(Path file, boolean defined) {
        return fromElf(file, elf -> {
            Section table = elf.section(".dynsym");
            return table == null
                    ? List.of()
                    : elf.symbols(table).stream()
                            .filter(symbol -> (symbol.section() != null) == defined)
                            .map(Symbol::name)
                            .toList();
        });
    }

    private static List<String> fromElf(Path path, IOFunction<ElfFile, List<String>> reader) {
        try (Arena arena = Arena.ofConfined();
                FileChannel file = FileChannel.open(path)) {
            return reader.apply(ElfFile.parse(
                    new Bytes(file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena), "the program")));
        } catch (IOException _) {
            return List.of();
        }
    }

    /** Where the program's LLVM runtime lies. Up to 16 it finds its plugins only if that folder is searched. */
    static List<String> pluginFolders(Path program) {
        return fromElf(program, elf -> {
                    List<String> folders = new ArrayList<>();
                    Section dynamic = elf.section(".dynamic");
                    if (dynamic != null) {
                        addFolders(elf.contents(dynamic), elf.contents(elf.section(dynamic.link())), folders);
                    }
                    return folders;
                })
                .stream()
                .filter(folder -> Files.exists(Path.of(folder, "libomptarget.rtl.cuda.so")))
                .toList();
    }

    private static void addFolders(Bytes entries, Bytes strings, List<String> folders) throws MalformedImageException {
        for (long at = 0; at + 16 <= entries.size(); at += 16) {
            long tag = entries.u64(at);
            String text = tag == NEEDED || tag == RPATH || tag == RUNPATH
                    ? strings.string(entries.u64(at + 8), "a library")
                    : "";
            if (tag == RPATH || tag == RUNPATH) {
                folders.addAll(0, List.of(text.split(":", -1)));
            } else if (text.startsWith(LLVM_RUNTIME)) {
                folders.add("/usr/lib/llvm-" + text.substring(LLVM_RUNTIME.length()) + "/lib");
            }
        }
    }
}
