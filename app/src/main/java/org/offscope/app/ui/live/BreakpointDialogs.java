package org.offscope.app.ui.live;

import java.util.stream.Stream;
import javafx.event.ActionEvent;
import javafx.scene.control.ButtonType;
import javafx.scene.control.TextInputDialog;
import javafx.stage.Window;
import org.offscope.app.ui.common.Controls;
import org.offscope.live.DebuggerException;
import org.offscope.live.expression.Expression;
import org.offscope.trace.TracedKernel;

/** Asks how to narrow a breakpoint. */
public final class BreakpointDialogs {
    private BreakpointDialogs() {}

    private static TextInputDialog dialog(Window owner, String title, String question, String start) {
        TextInputDialog dialog = new TextInputDialog(start);
        dialog.initOwner(owner);
        dialog.setTitle(title);
        dialog.setHeaderText(null);
        dialog.setGraphic(null);
        dialog.setContentText(question);
        return dialog;
    }

    static void askForLaunch(Window owner, Breakpoints breakpoints, TracedKernel place) {
        TextInputDialog dialog =
                dialog(owner, "Break at one launch", "Launch of " + place.label() + ", counted from 1:", "1");
        Controls.restrict(dialog.getEditor(), "([1-9]\\d{0,15})?");
        dialog.resultProperty().subscribe((_, digits) -> {
            if (digits != null && !digits.isEmpty()) {
                breakpoints.add(place, Long.parseLong(digits));
            }
        });
        dialog.show();
    }

    /** It stays open, and says why, while the condition cannot be read. */
    public static void askForCondition(Window owner, Breakpoints breakpoints, TracedKernel place) {
        TextInputDialog dialog = dialog(
                owner,
                "Breakpoint condition",
                "Stop at " + place.label() + " if",
                breakpoints.on(place).stream()
                        .flatMap(set -> Stream.ofNullable(set.condition()))
                        .findFirst()
                        .orElse(""));
        dialog.setHeaderText("Such as j == 15, or block == 2 && thread == 0.");
        dialog.getEditor().setId("breakpoint-condition");
        dialog.getEditor().setPrefColumnCount(28);
        dialog.getDialogPane().lookupButton(ButtonType.OK).addEventFilter(ActionEvent.ACTION, click -> {
            String text = dialog.getEditor().getText();
            try {
                breakpoints.setCondition(
                        place, text.isBlank() ? null : Expression.parse(text).text());
            } catch (DebuggerException mistake) {
                dialog.setHeaderText("It cannot be read: " + mistake.getMessage());
                click.consume();
            }
        });
        dialog.show();
    }
}
