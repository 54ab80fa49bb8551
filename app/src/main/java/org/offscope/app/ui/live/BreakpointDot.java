package org.offscope.app.ui.live;

import java.util.List;
import java.util.stream.Collectors;
import javafx.css.PseudoClass;
import javafx.event.Event;
import javafx.scene.Node;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.TextInputDialog;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import javafx.stage.Window;
import org.offscope.app.ui.common.ContextMenus;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.live.Breakpoint;
import org.offscope.trace.TracedKernel;

/** A kernel's breakpoint: a ring, filled while one is set. A click toggles it; its menu asks for one launch. */
public final class BreakpointDot extends Region {
    private static final PseudoClass SET = PseudoClass.getPseudoClass("set");

    private final Breakpoints breakpoints;
    private final TracedKernel kernel;

    public BreakpointDot(Breakpoints breakpoints, TracedKernel kernel) {
        this.breakpoints = breakpoints;
        this.kernel = kernel;
        getStyleClass().addAll("breakpoint-room", "breakpoint");
        setAccessibleText("Breakpoint at " + kernel.label());
        setPickOnBounds(true);
        breakpoints.all().when(Controls.inScene(this)).subscribe(_ -> show());
        // On the press, since the list or text around it may replace this node before the release.
        addEventHandler(MouseEvent.MOUSE_PRESSED, press -> {
            if (press.getButton() == MouseButton.PRIMARY) {
                breakpoints.toggle(kernel);
            }
            press.consume();
        });
        setOnMouseClicked(Event::consume);
        setOnContextMenuRequested(request -> {
            Window window = getScene().getWindow();
            new ContextMenu(ContextMenus.item("Break at launch number…", () -> askForLaunch(window)))
                    .show(window, request.getScreenX(), request.getScreenY());
            request.consume();
        });
    }

    /** Takes the room of a dot where there can be none. */
    public static Node gap() {
        return Controls.styled(new Region(), "breakpoint-room");
    }

    private void show() {
        List<Breakpoint> set = breakpoints.on(kernel);
        pseudoClassStateChanged(SET, !set.isEmpty());
        Hover.explained(
                this,
                set.isEmpty()
                        ? "Click to hold at every launch of this kernel; right-click for one launch."
                        : set.stream()
                                .map(Breakpoint::label)
                                .collect(Collectors.joining(", ", "Breakpoint: ", ". Click to remove.")));
    }

    private void askForLaunch(Window owner) {
        TextInputDialog dialog = new TextInputDialog("1");
        dialog.initOwner(owner);
        dialog.setTitle("Break at one launch");
        dialog.setHeaderText(null);
        dialog.setGraphic(null);
        dialog.setContentText("Launch of " + kernel.label() + ", counted from 1:");
        Controls.restrict(dialog.getEditor(), "([1-9]\\d{0,15})?");
        dialog.resultProperty().subscribe((_, digits) -> {
            if (digits != null && !digits.isEmpty()) {
                breakpoints.add(kernel, Long.parseLong(digits));
            }
        });
        dialog.show();
    }
}
