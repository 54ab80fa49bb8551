package org.offscope.trace.source;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.offscope.trace.Run;
import org.offscope.trace.Trace;

/** Finds a source file that has moved, as it has whenever a trace is opened on another machine. */
public final class SourceFinder {
    private static final List<String> USUAL_SUBFOLDERS = List.of("", "src", "..", "../src");

    private SourceFinder() {}

    /** Where a trace's programs ran and lay, as far as those folders can be named here. */
    public static List<Path> foldersOf(Trace trace) {
        List<Path> folders = new ArrayList<>();
        for (Run run : trace.runs()) {
            try {
                folders.add(Path.of(run.directory()));
                run.command().stream()
                        .limit(1)
                        .forEach(program -> folders.add(
                                Path.of(run.directory()).resolve(program).resolveSibling("")));
            } catch (InvalidPathException _) {
                // Recorded on a system with other rules for names, so it is not here.
            }
        }
        return folders;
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
