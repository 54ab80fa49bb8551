package org.offscope.live.doctor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.offscope.live.child.ChildProcess;

/** The compilers on a search path, and the offload runtimes beside them and on the library path. */
public final class Installations {
    private static final String COMPILER = "(clang|amdclang|flang|flang-new|gcc|gfortran)(-\\d+)?";
    private static final Pattern LLVM_VERSION = Pattern.compile("(?:llvm-?|libomptarget\\.so\\.)(\\d+)");
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int FIRST_LLVM = 13;
    private static final int FIRST_WITH_OMPT = 19;

    private final Map<Path, Path> compilers;
    private final List<Path> libraryFolders = new ArrayList<>();

    /** Looks where {@code PATH} and {@code LD_LIBRARY_PATH} of an environment lead, and in the system's folders. */
    public Installations(Map<String, String> environment) {
        compilers = find(folders(environment.getOrDefault("PATH", "")), COMPILER);
        libraryFolders.addAll(folders(environment.getOrDefault("LD_LIBRARY_PATH", "")));
        for (Path compiler : compilers.keySet()) {
            libraryFolders.add(compiler.resolveSibling("../lib").normalize());
            libraryFolders.add(compiler.resolveSibling("../lib64").normalize());
        }
        libraryFolders.addAll(folders("/usr/lib:/usr/lib64:/usr/local/lib"));
        // Debian, and LLVM's own builds, keep libraries in a folder named after the target.
        libraryFolders.addAll(find(libraryFolders, ".*-linux-gnu").values());
    }

    private static List<Path> folders(String searchPath) {
        return Arrays.stream(searchPath.split(":"))
                .filter(folder -> !folder.isEmpty())
                .map(Path::of)
                .toList();
    }

    /** Each real file whose name matches, with the first name under which it was found. */
    private static Map<Path, Path> find(List<Path> folders, String pattern) {
        Pattern wanted = Pattern.compile(pattern);
        Map<Path, Path> found = new LinkedHashMap<>();
        for (Path folder : folders) {
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.sorted().toList()) {
                    if (wanted.matcher(file.getFileName().toString()).matches() && Files.exists(file)) {
                        found.putIfAbsent(file.toRealPath(), file);
                    }
                }
            } catch (IOException | UncheckedIOException _) {
                // Search paths often name folders that are not there.
            }
        }
        return found;
    }

    /** One line for each compiler. It runs them all. */
    public List<Check> compilers() throws InterruptedException {
        List<Check> checks = new ArrayList<>();
        for (Path compiler : compilers.values()) {
            String name = compiler.getFileName().toString();
            String version = firstLine(compiler, "--version");
            String allows = name.startsWith("g") ? gccTargets(compiler) : llvmRuntime(compiler);
            checks.add(new Check(name, version.isEmpty() ? compiler + " does not run." : version + ". " + allows));
        }
        return checks.isEmpty()
                ? List.of(new Check("None", "No clang or gcc is on PATH. Programs built elsewhere need none."))
                : checks;
    }

    private static String gccTargets(Path compiler) throws InterruptedException {
        Path support = Path.of(firstLine(compiler, "-print-libgcc-file-name")).resolveSibling("accel");
        List<String> targets = find(List.of(support), ".*").values().stream()
                .map(target -> target.getFileName().toString())
                .toList();
        return targets.isEmpty()
                ? "It has no offload compiler, so its target regions run on the host."
                : "It offloads to " + String.join(" and ", targets) + ".";
    }

    private static String llvmRuntime(Path compiler) throws InterruptedException {
        Path resources = Path.of(firstLine(compiler, "-print-resource-dir"));
        List<Path> own = new ArrayList<>(List.of(resources.resolve("../..").normalize()));
        own.addAll(find(own, ".*-linux-gnu").values());
        return find(own, "libomptarget\\.so.*").isEmpty()
                ? "It has no libomptarget of its own, which offloading programs need."
                : "It has its libomptarget, so it can build offloading programs.";
    }

    private static String firstLine(Path program, String option) throws InterruptedException {
        try (ChildProcess child = new ChildProcess(List.of(program.toString(), option), Map.of())) {
            boolean answered = child.await(PATIENCE) && child.status() == 0;
            return answered ? child.lines().stream().findFirst().orElse("") : "";
        } catch (IOException _) {
            return "";
        }
    }

    /** One line for each runtime. None is loaded. */
    public List<Check> runtimes() {
        List<Check> checks = new ArrayList<>();
        find(libraryFolders, "libomptarget\\.so[.0-9a-z]*").keySet().forEach(file -> checks.add(llvm(file)));
        find(libraryFolders, "libgomp\\.so\\.1").forEach((real, file) -> {
            // LLVM and Intel install a link of this name to their own host runtime.
            if (real.getFileName().toString().startsWith("libgomp")) {
                checks.add(gcc(file));
            }
        });
        return checks.isEmpty()
                ? List.of(new Check("None", "No libomptarget or libgomp was found. Files can still be examined."))
                : checks;
    }

    private static Check llvm(Path file) {
        Matcher named = LLVM_VERSION.matcher(file.toString());
        if (!named.find()) {
            return new Check("LLVM", file + ". Its path names no version; 13 and later can be recorded and debugged.");
        }
        int version = Integer.parseInt(named.group(1));
        String allows = "Recording, debugging and attaching"
                + (version < FIRST_WITH_OMPT ? "." : "; a late attach sees no copies.");
        return new Check("LLVM " + version, file + ". " + (version < FIRST_LLVM ? "Too old to debug." : allows));
    }

    private static Check gcc(Path file) {
        List<String> plugins = find(List.of(file.resolveSibling(".")), "libgomp-plugin-.*\\.so\\.1").values().stream()
                .map(plugin -> plugin.getFileName().toString().replaceAll("libgomp-plugin-|\\.so\\.1", ""))
                .toList();
        String devices = plugins.isEmpty() ? "no device plugin beside it" : "plugins for " + String.join(", ", plugins);
        return new Check("GCC", file + ", with " + devices + ". Recording, debugging and attaching, without names.");
    }
}
