package org.offscope.app.ui.live;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import org.offscope.app.shared.ErrorText;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Focus;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.DebugTarget;
import org.offscope.live.console.Console;

/** The Console tab: the commands of {@code offscope debug -x}, typed. */
public final class ConsoleView extends BorderPane {
    private static final int KEPT_CHARACTERS = 200_000;
    private static final EmptyState NO_PROGRAM = new EmptyState(
            "Nothing is being debugged",
            "Run or attach to a program, or replay a recording, then type commands such as break, next and print here.");

    private final Workspace workspace;
    private final Debugger debugger;
    private final TextArea transcript = Controls.styled(new TextArea(), "mono", "transcript");
    private final TextField input = Controls.styled(new TextField(), "mono", Focus.MAIN);
    private final List<String> history = new ArrayList<>();
    private int recalled;

    public ConsoleView(Workspace workspace, Debugger debugger) {
        this.workspace = workspace;
        this.debugger = debugger;
        transcript.setId("console-transcript");
        transcript.setAccessibleText("Console output");
        transcript.setEditable(false);
        transcript.setWrapText(true);
        transcript.setMinHeight(0);
        input.setId("console-input");
        input.setAccessibleText("Debugger command");
        input.setPromptText("break cg.c:66 if j == 15 · print u[2:4] · history u[3] · help");
        input.setOnAction(_ -> submit());
        input.addEventFilter(KeyEvent.KEY_PRESSED, this::recall);
        setCenter(EmptyState.or(
                debugger.target().isNull().map(none -> none ? NO_PROGRAM : null),
                new BorderPane(transcript, null, null, input, null)));
        debugger.commands().subscribe(lines -> {
            if (!lines.isEmpty()) {
                debugger.commands().set(List.of());
                run(lines, true);
            }
        });
    }

    private void submit() {
        String line = input.getText().strip();
        if (!line.isEmpty()) {
            history.add(line);
            recalled = history.size();
            input.clear();
            run(List.of(line), false);
        }
    }

    /** A command such as continue answers only at the next hold; others can be typed meanwhile. */
    private void run(List<String> lines, boolean awaitsHold) {
        DebugTarget target = debugger.target().get();
        if (target != null && !lines.isEmpty()) {
            print("> " + lines.getFirst());
            workspace
                    .jobs()
                    .watch(
                            _ -> {
                                if (awaitsHold) {
                                    target.awaitStop();
                                }
                                return answer(target, lines.getFirst());
                            },
                            answer -> {
                                print(answer);
                                debugger.readBack();
                                run(lines.subList(1, lines.size()), false);
                            });
        }
    }

    private static String answer(DebugTarget target, String line) throws InterruptedException {
        try {
            return new Console(target).execute(line);
        } catch (IOException refusal) {
            return ErrorText.sentence(refusal);
        }
    }

    private void print(String text) {
        transcript.deleteText(0, Math.max(0, transcript.getLength() - KEPT_CHARACTERS));
        String kept = text.length() <= KEPT_CHARACTERS
                ? text
                : text.substring(0, KEPT_CHARACTERS) + "… (cut short; the Memory tab shows all of a buffer)";
        transcript.appendText((transcript.getLength() > 0 ? "\n" : "") + kept);
    }

    private void recall(KeyEvent key) {
        switch (key.getCode()) {
            case UP -> recalled = Math.max(0, recalled - 1);
            case DOWN -> recalled = Math.min(history.size(), recalled + 1);
            default -> {
                return;
            }
        }
        input.setText(recalled < history.size() ? history.get(recalled) : "");
        input.end();
        key.consume();
    }
}
