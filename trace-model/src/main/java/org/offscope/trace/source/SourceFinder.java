package org.offscope.trace.source;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.offscope.image.dwarf.DebugInfo;
import org.offscope.trace.Run;
import org.offscope.trace.Trace;

/** Finds a source file that has moved, as it has whenever a trace is opened on another machine. */
public final class SourceFinder {
    private static final List<String> USUAL_SUBFOLDERS = List.of("", "src", "..", "../src");

    private SourceFinder() {}

    /** Where a trace's programs ran and lay, as far as those folders can be named here. */
    public static List<Path> foldersOf(Trace trace) {
        return Stream.concat(
                        trace.runs().stream().flatMap(run -> pathOf(run, "")),
                        programsOf(trace).stream().map(program -> program.resolveSibling("")))
                .toList();
    }

    /** Those, then the folders of the open files, and the current one. */
    public static List<Path> foldersOf(Trace trace, List<Path> files) {
        return Stream.concat(
                        foldersOf(trace).stream(),
                        Stream.concat(
                                files.stream().map(file -> file.toAbsolutePath().resolveSibling("")),
                                Stream.of(Path.of("").toAbsolutePath())))
                .toList();
    }

    /** The files that a trace's processes ran, which need not be here. */
    public static List<Path> programsOf(Trace trace) {
        return trace.runs().stream()
                .flatMap(run -> run.command().stream().limit(1).flatMap(program -> pathOf(run, program)))
                .toList();
    }

    private static Stream<Path> pathOf(Run run, String name) {
        try {
            return Stream.of(Path.of(run.directory()).resolve(name));
        } catch (InvalidPathException _) {
            return Stream.empty(); // Recorded on a system with other rules for names, so it is not here.
        }
    }

    /** Looks in the folders that a program was compiled in. It may read all of the program's DWARF. */
    public static Optional<Path> findAsCompiled(String name, Path program) {
        if (!Files.isRegularFile(program)) {
            return Optional.empty();
        }
        try (Arena arena = Arena.ofConfined();
                FileChannel file = FileChannel.open(program)) {
            return DebugInfo.of(file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena))
                    .compileFolders()
                    .map(folder -> Path.of(folder).resolve(name))
                    .filter(Files::isRegularFile)
                    .findFirst();
        } catch (IOException | InvalidPathException _) {
            return Optional.empty();
        }
    }

    /**
     * Tries an absolute name as it is, then ever shorter ends of the name under each folder in turn, and under its
     * {@code src} and its parent.
     */
    public static Optional<Path> find(String name, List<Path> folders) {
        Path named;
        try {
            named = Path.of(name);
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
        if (named.isAbsolute() && Files.isRegularFile(named)) {
            return Optional.of(named);
        }
        for (String subfolder : USUAL_SUBFOLDERS) {
            for (int skipped = 0; skipped < named.getNameCount(); skipped++) {
                for (Path folder : folders) {
                    Path candidate = folder.resolve(subfolder).resolve(named.subpath(skipped, named.getNameCount()));
                    if (Files.isRegularFile(candidate)) {
                        return Optional.of(candidate.normalize());
                    }
                }
            }
        }
        return Optional.empty();
    }
}
