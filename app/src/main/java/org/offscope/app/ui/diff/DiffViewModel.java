package org.offscope.app.ui.diff;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.offscope.app.ui.workspace.Job;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Progress;
import org.offscope.trace.diff.Diff;
import org.offscope.trace.input.Input;
import org.offscope.trace.report.Subject;

/** Compares two files, either of which may be what the window has open. */
final class DiffViewModel {
    private final Workspace workspace;
    private final ReadOnlyObjectWrapper<Optional<Diff>> diff = new ReadOnlyObjectWrapper<>(Optional.empty());
    private Job running = Job.NONE;

    DiffViewModel(Workspace workspace) {
        this.workspace = workspace;
    }

    ReadOnlyObjectProperty<Optional<Diff>> diff() {
        return diff.getReadOnlyProperty();
    }

    /** A blank path stands for what is open. */
    void compare(String a, String b) {
        running.cancel();
        diff.set(Optional.empty());
        Subject open = workspace.checker().subject();
        if ((a.isBlank() && b.isBlank()) || (open.name().isEmpty() && (a.isBlank() || b.isBlank()))) {
            return;
        }
        workspace.complaint().set("");
        running = workspace
                .jobs()
                .submit(
                        "Comparing",
                        progress -> Diff.of(load(a, open, progress), load(b, open, progress), progress),
                        result -> diff.set(Optional.of(result)));
    }

    private static Subject load(String path, Subject open, Progress progress) throws IOException {
        return path.isBlank()
                ? open
                : Subject.load(List.of(Input.of(Path.of(path.strip()).toAbsolutePath())), progress);
    }
}
