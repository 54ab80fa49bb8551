package org.offscope.app.ui.common;

import java.util.Comparator;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.TraversalDirection;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;

/** Moving the keyboard into a pane. */
public final class Focus {
    /** The style class of a pane's main control, where that is not its largest. */
    public static final String MAIN = "main-control";

    private Focus() {}

    /** Gives the keyboard to a pane's main control, or else to the largest that can have it. */
    public static void inside(Node pane) {
        if (pane.getScene() == null) {
            return;
        }
        // A pane that was only just shown has neither its controls' insides nor their sizes.
        pane.getScene().getRoot().applyCss();
        pane.getScene().getRoot().layout();
        candidates(pane)
                .max(Comparator.comparing((Node node) -> node.getStyleClass().contains(MAIN))
                        .thenComparingDouble(node -> node.getLayoutBounds().getWidth()
                                * node.getLayoutBounds().getHeight()))
                .ifPresent(Node::requestFocus);
    }

    /** For a text control that would swallow Tab although it cannot be edited. */
    public static void letTabLeave(Node node) {
        node.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.TAB && !key.isShortcutDown()) {
                node.requestFocusTraversal(key.isShiftDown() ? TraversalDirection.PREVIOUS : TraversalDirection.NEXT);
                key.consume();
            }
        });
    }

    /** The nodes under {@code node} that Tab can reach. */
    public static Stream<Node> candidates(Node node) {
        if (!node.isVisible() || node.isDisabled()) {
            return Stream.empty();
        }
        Stream<Node> inside = node instanceof Parent parent
                ? parent.getChildrenUnmodifiable().stream().flatMap(Focus::candidates)
                : Stream.empty();
        return node.isFocusTraversable() ? Stream.concat(Stream.of(node), inside) : inside;
    }
}
