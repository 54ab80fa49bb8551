package org.offscope.live.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A line of {@code /proc/PID/maps}. {@code path} is empty for anonymous memory. */
public record MemoryRegion(long start, long end, boolean readable, boolean executable, long offset, String path) {
    /** A process's regions, lowest first. */
    public static List<MemoryRegion> of(long pid) throws IOException {
        String maps = new String(Files.readAllBytes(Path.of("/proc/" + pid + "/maps")), UTF_8);
        return maps.lines().map(MemoryRegion::parse).toList();
    }

    private static MemoryRegion parse(String line) {
        String[] fields = line.split(" +", 6);
        String[] range = fields[0].split("-", 2);
        return new MemoryRegion(
                Long.parseUnsignedLong(range[0], 16),
                Long.parseUnsignedLong(range[1], 16),
                fields[1].contains("r"),
                fields[1].contains("x"),
                Long.parseUnsignedLong(fields[2], 16),
                fields.length == 6 ? fields[5] : "");
    }

    /** The file's name without its folders. */
    public String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Whether it is a part of LLVM's offload runtime. */
    public boolean isLlvmRuntime() {
        return name().startsWith("libomptarget.so");
    }

    /** Python packages ship copies named {@code libgomp-HASH.so}. */
    public boolean isGccRuntime() {
        return name().matches("libgomp(\\.so|-(?!plugin-)).*");
    }
}
