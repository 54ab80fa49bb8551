package org.offscope.app.ui.common;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javafx.stage.FileChooser;
import javafx.stage.Window;

/** The desktop's file dialogs. They start in the folder last used, and at first in the working folder. */
public final class FileDialogs {
    private static final String LAST_FOLDER = "offscope.lastFolder";

    private FileDialogs() {}

    /** Asks for one existing file. */
    public static Optional<Path> open(Window owner, String title) {
        return Optional.ofNullable(chooser(owner, title).showOpenDialog(owner)).map(file -> remember(owner, file));
    }

    /** Asks for existing files; there are none if the user cancels. */
    public static List<Path> openSeveral(Window owner, String title) {
        List<File> chosen = chooser(owner, title).showOpenMultipleDialog(owner);
        return chosen == null
                ? List.of()
                : chosen.stream().map(file -> remember(owner, file)).toList();
    }

    /** Asks where to write, suggesting a name. */
    public static Optional<Path> save(Window owner, String title, String name) {
        FileChooser chooser = chooser(owner, title);
        chooser.setInitialFileName(name);
        return Optional.ofNullable(chooser.showSaveDialog(owner)).map(file -> remember(owner, file));
    }

    private static FileChooser chooser(Window owner, String title) {
        FileChooser chooser = new FileChooser();
        chooser.setTitle(title);
        chooser.setInitialDirectory(
                owner.getProperties().get(LAST_FOLDER) instanceof File last && last.isDirectory()
                        ? last
                        : new File("").getAbsoluteFile());
        return chooser;
    }

    private static Path remember(Window owner, File chosen) {
        owner.getProperties().put(LAST_FOLDER, chosen.getParentFile());
        return chosen.toPath();
    }
}
