package org.offscope.live.virtual;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageFormat;
import org.offscope.image.ImageReader;
import org.offscope.image.MalformedImageException;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.Section;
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

    /** Refuses a program whose images cannot run on the virtual device. */
    static void check(Path program) throws IOException {
        List<DeviceImage> images;
        try {
            images = ImageReader.read(program).images();
        } catch (IOException _) {
            return;
        }
        List<DeviceImage> nvidia =
                images.stream().filter(image -> image.target().isNvidia()).toList();
        String refusal = program.getFileName() + " cannot run on the virtual device: ";
        if (nvidia.isEmpty() && !images.isEmpty()) {
            String targets = images.stream().map(DeviceImage::label).distinct().collect(Collectors.joining(", "));
            throw new DebuggerException(refusal + "it has no NVIDIA image, only " + targets
                    + "; build it again with -g --offload-arch=sm_80 (GCC: -foffload=nvptx-none).");
        }
        Optional<String> obstacle = Optional.empty();
        for (DeviceImage image : nvidia) {
            obstacle = image.format() == ImageFormat.CUBIN ? Program.obstacleIn(image.bytes()) : Optional.empty();
            if (obstacle.isEmpty()) {
                return;
            }
        }
        if (obstacle.isPresent()) {
            throw new DebuggerException(refusal + obstacle.get() + ".");
        }
    }

    /** Where the program's LLVM runtime lies. Up to 16 it finds its CUDA plugin only if that folder is searched. */
    static List<String> pluginFolders(Path program) {
        List<String> folders = new ArrayList<>();
        try (Arena arena = Arena.ofConfined();
                FileChannel file = FileChannel.open(program)) {
            ElfFile elf = ElfFile.parse(
                    new Bytes(file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena), "the program"));
            Section dynamic = elf.section(".dynamic");
            if (dynamic != null) {
                addFolders(elf.contents(dynamic), elf.contents(elf.section(dynamic.link())), folders);
            }
        } catch (IOException _) {
            return List.of();
        }
        return folders.stream()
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
