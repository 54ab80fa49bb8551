package org.offscope.app.ui;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import javafx.application.Platform;
import javafx.scene.control.Alert;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.layout.Region;
import javafx.stage.Stage;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.common.FileDialogs;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.workspace.Jobs;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebugTarget.Ability;
import org.offscope.trace.Text;
import org.offscope.trace.Trace;
import org.offscope.trace.input.Input;

/** A trace that exists nowhere but in this window: a debugged program's, or a log that came through a pipe. */
final class UnsavedTrace {
    private static final ButtonType SAVE = new ButtonType("Save…", ButtonBar.ButtonData.YES);
    private static final ButtonType DISCARD = new ButtonType("Discard", ButtonBar.ButtonData.NO);

    private final Stage stage;
    private final Workspace workspace;
    private final Debugger debugger;
    private long savedRevision = -1;

    UnsavedTrace(Stage stage, Workspace workspace, Debugger debugger) {
        this.stage = stage;
        this.workspace = workspace;
        this.debugger = debugger;
        workspace.traceProperty().subscribe((_, _) -> savedRevision = -1);
    }

    /** Whether there is a run, or text without a file, to save. */
    boolean canSave() {
        return debugger.can(Ability.SAVE)
                || (workspace.tracePaths().isEmpty() && logWithoutFile().isPresent());
    }

    /** Goes on at once if nothing would be lost; otherwise only after the user has saved or discarded the trace. */
    void beforeLosing(Runnable goOn) {
        if (!wouldBeLost()) {
            goOn.run();
            return;
        }
        Alert question = new Alert(Alert.AlertType.NONE, consequence(), SAVE, DISCARD, ButtonType.CANCEL);
        question.initOwner(stage);
        question.setTitle("Unsaved trace");
        question.setHeaderText("Save the trace of " + UserText.printable(workspace.traceName()) + "?");
        question.getDialogPane().setId("unsaved");
        question.getDialogPane().setMinHeight(Region.USE_PREF_SIZE);
        question.setOnHidden(_ -> {
            if (SAVE.equals(question.getResult())) {
                // The dialog must be gone before the next one opens.
                Platform.runLater(() -> askWhereToSave(goOn));
            } else if (DISCARD.equals(question.getResult())) {
                goOn.run();
            }
        });
        question.show();
    }

    private String consequence() {
        String lost = "It is in no file, and cannot be saved once you go on.";
        if (!workspace.isLive()) {
            return lost;
        }
        return lost
                + (debugger.can(Ability.STEP)
                        ? " The program loses its virtual device, so its next launch fails."
                        : " The program runs on by itself.");
    }

    private boolean wouldBeLost() {
        Trace trace = workspace.trace();
        if (trace.events().size() == 0 || trace.revision() == savedRevision) {
            return false;
        }
        DebugTarget target = debugger.target().get();
        return (target != null && target.can(Ability.SAVE))
                ? target.restartRequest()
                        .filter(request -> request.recording() != null)
                        .isEmpty()
                : workspace.traceName().equals(Input.STANDARD_INPUT) && canSave();
    }

    /** {@code onSaved} does not run if the user cancels or the saving fails. */
    void askWhereToSave(Runnable onSaved) {
        String name = debugger.target().get() != null ? "run.offscope" : "run.log";
        FileDialogs.save(stage, "Save the trace", name).ifPresent(file -> save(file, onSaved));
    }

    void save(Path file, Runnable onSaved) {
        DebugTarget target = debugger.target().get();
        Optional<Text> log = logWithoutFile();
        Trace trace = workspace.trace();
        Jobs.Work<Long> saving = _ -> {
            long revision = trace.revision();
            if (target != null) {
                target.saveRecording(file);
            } else {
                write(log.orElseThrow().bytes(), file);
            }
            return revision;
        };
        workspace.jobs().submit("Saving " + file.getFileName(), saving, revision -> {
            if (trace.equals(workspace.trace())) {
                savedRevision = revision;
                onSaved.run();
            }
        });
    }

    private Optional<Text> logWithoutFile() {
        return workspace.trace().texts().stream()
                .filter(text -> text.origin() == Text.Origin.LOG)
                .findFirst();
    }

    private static void write(MemorySegment bytes, Path file) throws IOException {
        long step = 1 << 20;
        try (OutputStream out = Files.newOutputStream(file)) {
            for (long at = 0; at < bytes.byteSize(); at += step) {
                out.write(
                        bytes.asSlice(at, Math.min(step, bytes.byteSize() - at)).toArray(ValueLayout.JAVA_BYTE));
            }
        }
    }
}
