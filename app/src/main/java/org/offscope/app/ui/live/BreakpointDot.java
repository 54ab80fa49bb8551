package org.offscope.app.ui.live;

import java.util.List;
import java.util.stream.Collectors;
import javafx.css.PseudoClass;
import javafx.event.Event;
import javafx.scene.control.ContextMenu;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import javafx.stage.Window;
import org.offscope.app.ui.common.ContextMenus;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.live.Breakpoint;
import org.offscope.trace.TracedKernel;

/** The breakpoint of a kernel or a line: a ring, filled while one is set. A click toggles it; its menu narrows it. */
public final class BreakpointDot extends Region {
    private static final PseudoClass SET = PseudoClass.getPseudoClass("set");

    private static final PseudoClass CONDITIONAL = PseudoClass.getPseudoClass("conditional");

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
            new ContextMenu(
                            ContextMenus.item(
                                    "Condition…", () -> BreakpointDialogs.askForCondition(window, breakpoints, kernel)),
                            ContextMenus.item(
                                    "Break at launch number…",
                                    () -> BreakpointDialogs.askForLaunch(window, breakpoints, kernel)))
                    .show(window, request.getScreenX(), request.getScreenY());
            request.consume();
        });
    }

    private void show() {
        List<Breakpoint> set = breakpoints.on(kernel);
        pseudoClassStateChanged(SET, !set.isEmpty());
        pseudoClassStateChanged(CONDITIONAL, set.stream().anyMatch(each -> each.condition() != null));
        Hover.explained(
                this,
                set.isEmpty()
                        ? "Click to stop here; right-click for a condition or one launch."
                        : set.stream()
                                .map(Breakpoint::label)
                                .collect(Collectors.joining(", ", "Breakpoint: ", ". Click to remove.")));
    }
}
