package org.offscope.app.ui.diff;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Progress;
import org.offscope.trace.diff.Diff;
import org.offscope.trace.diff.TimeChange;
import org.offscope.trace.input.Input;
import org.offscope.trace.report.Subject;

/** Compares two files, either of which may be what the window has open. */
final class DiffViewModel {
    record Compared(Diff diff, List<TimeChange> times) {}

    private final Workspace workspace;
    private final ReadOnlyObjectWrapper<Optional<Compared>> diff = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final Refresher<Compared> comparing;
    private boolean hasOpenSide;
    private long comparedRevision;

    DiffViewModel(Workspace workspace) {
        this.workspace = workspace;
        comparing = new Refresher<>(workspace.jobs(), "Comparing", result -> diff.set(Optional.of(result)));
        workspace.revision().subscribe((_, _) -> catchUp());
        workspace.frontTab(false).subscribe((_, _) -> catchUp());
    }

    ReadOnlyObjectProperty<Optional<Compared>> diff() {
        return diff.getReadOnlyProperty();
    }

    /** A blank path stands for what is open. */
    void compare(String a, String b) {
        comparing.stop();
        hasOpenSide = a.isBlank() || b.isBlank();
        comparedRevision = workspace.revision().get();
        diff.set(Optional.empty());
        Subject open = workspace.checker().subject();
        if ((a.isBlank() && b.isBlank()) || (open.name().isEmpty() && (a.isBlank() || b.isBlank()))) {
            return;
        }
        // A file is read once, however often the open side grows.
        Map<String, Subject> read = new HashMap<>();
        comparing.restart(progress -> {
            Subject first = a.isBlank() ? open : load(a, read, progress);
            Subject second = b.isBlank() ? open : load(b, read, progress);
            return new Compared(
                    Diff.of(first, second, progress), TimeChange.of(first.trace(), second.trace(), progress));
        });
    }

    /** Compares again if the open side has grown, but only while the result can be seen. */
    private void catchUp() {
        long revision = workspace.revision().get();
        if (hasOpenSide
                && revision != comparedRevision
                && workspace.frontTab(false).get() == View.COMPARE) {
            comparedRevision = revision;
            comparing.refresh();
        }
    }

    private static Subject load(String path, Map<String, Subject> read, Progress progress) throws IOException {
        Subject subject = read.get(path);
        if (subject == null) {
            subject = Subject.load(List.of(Input.of(Path.of(path.strip()).toAbsolutePath())), progress);
            read.put(path, subject);
        }
        return subject;
    }
}
