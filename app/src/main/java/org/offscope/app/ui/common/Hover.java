package org.offscope.app.ui.common;

import javafx.event.EventHandler;
import javafx.scene.Node;
import javafx.scene.control.Tooltip;
import javafx.scene.input.MouseEvent;
import javafx.util.Duration;

/** Explanations that appear under the pointer. */
public final class Hover {
    private static final EventHandler<MouseEvent> EXPLAIN = Hover::explain;

    private static final EventHandler<MouseEvent> INNERMOST_ONLY = MouseEvent::consume;

    private Hover() {}

    /** An explanation that appears soon and stays. */
    public static Tooltip tooltip(String text) {
        Tooltip tooltip = new Tooltip(text);
        tooltip.setShowDelay(Duration.millis(350));
        tooltip.setShowDuration(Duration.INDEFINITE);
        tooltip.setWrapText(true);
        tooltip.setMaxWidth(460);
        return tooltip;
    }

    /** Adds an explanation on hover and for screen readers, or with empty text takes it away. */
    public static <T extends Node> T explained(T node, String explanation) {
        node.setAccessibleHelp(explanation);
        // A tooltip is a window with a scene of its own, so it is made only when the pointer comes.
        node.addEventFilter(MouseEvent.MOUSE_MOVED, EXPLAIN);
        node.addEventHandler(MouseEvent.MOUSE_MOVED, INNERMOST_ONLY);
        return node;
    }

    private static void explain(MouseEvent mouse) {
        Node node = (Node) mouse.getSource();
        Tooltip tooltip = (Tooltip) node.getProperties().computeIfAbsent(EXPLAIN, _ -> tooltip(""));
        if (node.getAccessibleHelp().isEmpty()) {
            Tooltip.uninstall(node, tooltip);
        } else if (tooltip.getText().isEmpty()) {
            Tooltip.install(node, tooltip);
        }
        tooltip.setText(node.getAccessibleHelp());
    }
}
