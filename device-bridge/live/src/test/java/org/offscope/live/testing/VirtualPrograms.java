package org.offscope.live.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.offscope.live.LaunchRequest;
import org.offscope.live.virtual.DeviceChoice;

/** Finds the programs that were built for the virtual device. Asking for a missing one skips the test by name. */
public final class VirtualPrograms {
    public static final Path BUILT = Toolchain.BUILT.resolve("virtual");

    private VirtualPrograms() {}

    /** A launch of a program such as {@code llvm19/faults-O0}. */
    public static LaunchRequest request(String name, String... arguments) {
        Path program = BUILT.resolve(name);
        assumeTrue(
                Files.exists(program), name + " was not built: it needs that compiler, and for LLVM ptxas and nvlink");
        return LaunchRequest.of(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                        .toList())
                .withEnvironment(
                        Map.of("LD_LIBRARY_PATH", program.resolveSibling("lib").toString()))
                .withDevice(DeviceChoice.VIRTUAL);
    }

    /** The program as the first LLVM that has it built it. */
    public static String any(String name) {
        return Stream.of("llvm16/", "llvm19/", "llvm15/", "llvm14/")
                .map(folder -> folder + name)
                .filter(program -> Files.exists(BUILT.resolve(program)))
                .findFirst()
                .orElse("llvm19/" + name);
    }
}
