package org.offscope.live.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.offscope.live.Agent;
import org.offscope.live.LaunchRequest;

/**
 * Finds the programs that {@code scripts/build-test-programs} built. Asking for one of a missing compiler skips the
 * test by name; having no programs at all fails it. The app's tests reach this folder through a link.
 */
public enum Toolchain {
    LLVM13,
    LLVM14,
    LLVM15,
    LLVM16,
    LLVM17,
    LLVM18,
    LLVM19,
    LLVM22,
    GCC;

    public static final Path ROOT = Path.of(System.getProperty("offscope.root"));

    public static final Path BUILT = Path.of(System.getenv().getOrDefault("OFFSCOPE_TOOLCHAINS", ROOT + "/build"));

    private static final Path PROGRAMS = BUILT.resolve("programs");

    /** What a program needs when the agent under test was built with AddressSanitizer; otherwise nothing. */
    public static Map<String, String> sanitizing() {
        String runtime = System.getProperty("offscope.sanitizer");
        return runtime == null ? Map.of() : Map.of("LD_PRELOAD", runtime);
    }

    /** The newest LLVM that is there, for tests of what no version changes. */
    public static Toolchain newest() {
        List<Toolchain> built = Arrays.stream(values())
                .filter(toolchain -> toolchain != GCC && Files.isDirectory(toolchain.folder()))
                .toList();
        assertThat(built)
                .as("test programs in %s; run scripts/install-toolchains and scripts/build-test-programs", PROGRAMS)
                .isNotEmpty();
        return built.getLast();
    }

    private Path folder() {
        return PROGRAMS.resolve(name().toLowerCase(Locale.ROOT));
    }

    /** The built form of a source in {@code fixtures/programs}. */
    public Path program(String name) {
        newest();
        assumeTrue(Files.isDirectory(folder()), this + " is not installed on this machine");
        return folder().resolve(name);
    }

    /** What its programs need to find their runtime and, for GCC, the stand-in plugin. */
    public Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(sanitizing());
        environment.put("LD_LIBRARY_PATH", folder().resolve("lib").toString());
        environment.put("KMP_WARNINGS", "0");
        if (this == GCC) {
            environment.merge("LD_PRELOAD", ":libgomp-plugin-nvptx.so.1", String::concat);
        }
        return environment;
    }

    /** The same, to record with the agent alone as a compute node does. */
    public Map<String, String> environmentWithAgent(String recording) throws IOException {
        Map<String, String> environment = environment();
        // By its bare name, as LD_PRELOAD cannot hold a checkout's path with a blank.
        environment.merge("LD_LIBRARY_PATH", ":" + Agent.library().getParent(), String::concat);
        environment.merge("LD_PRELOAD", "liboffscope-agent.so", (others, agent) -> agent + ":" + others);
        environment.put("OFFSCOPE_RECORDING", recording);
        return environment;
    }

    /** A launch of a program with its environment. */
    public LaunchRequest request(String name, Object... arguments) {
        List<String> command = new ArrayList<>(List.of(program(name).toString()));
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        return LaunchRequest.of(command).withEnvironment(environment());
    }
}
