package org.offscope.app.ui.settings;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.offscope.app.shared.UserText;

/** Files that were opened together, such as a binary and its log, by their absolute paths. */
public record RecentFiles(List<String> paths) {
    private static final int NAMED = 2;

    public RecentFiles {
        if (paths.isEmpty()) {
            throw new IllegalArgumentException("an entry needs a file");
        }
        paths = paths.stream().map(path -> Path.of(path).toString()).toList();
    }

    public static RecentFiles of(List<Path> files) {
        return new RecentFiles(
                files.stream().map(file -> file.toAbsolutePath().toString()).toList());
    }

    public List<Path> toPaths() {
        return paths.stream().map(Path::of).toList();
    }

    /** Such as {@code app, rank0.log and 3 more}. */
    public String title() {
        String names = paths.stream().limit(NAMED).map(UserText::fileName).collect(Collectors.joining(", "));
        return UserText.printable(names) + (paths.size() > NAMED ? " and " + (paths.size() - NAMED) + " more" : "");
    }

    /** The first file's folder. */
    public String folder() {
        return UserText.printable(Path.of(paths.getFirst()).resolveSibling("").toString());
    }
}
