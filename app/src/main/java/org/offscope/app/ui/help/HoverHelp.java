package org.offscope.app.ui.help;

import java.util.Objects;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.Labeled;
import javafx.scene.input.MouseEvent;
import org.offscope.app.ui.common.Hover;

/**
 * Explains the {@link Glossary}'s terms wherever a scene shows them, and gives a text that was cut short in full. A
 * node's own explanation comes first.
 */
public final class HoverHelp {
    private static final String ID = "hover-help";
    private static final int LONGEST_TEXT = 1_000;

    private HoverHelp() {}

    public static void install(Scene scene) {
        scene.addEventFilter(MouseEvent.MOUSE_ENTERED_TARGET, mouse -> {
            if (mouse.getTarget() instanceof Labeled labeled && labeled.getTooltip() == null && !isExplained(labeled)) {
                String help = helpFor(labeled);
                if (!help.isEmpty()) {
                    labeled.setTooltip(Hover.tooltip(help));
                    labeled.getTooltip().setId(ID);
                }
            }
        });
        // A cell is used again for other text.
        scene.addEventFilter(MouseEvent.MOUSE_EXITED_TARGET, mouse -> {
            if (mouse.getTarget() instanceof Labeled labeled
                    && labeled.getTooltip() != null
                    && ID.equals(labeled.getTooltip().getId())) {
                labeled.setTooltip(null);
            }
        });
    }

    private static boolean isExplained(Node inner) {
        return Stream.iterate(inner, Objects::nonNull, Node::getParent)
                .anyMatch(node -> !Objects.requireNonNullElse(node.getAccessibleHelp(), "")
                        .isEmpty());
    }

    private static String helpFor(Labeled labeled) {
        String text = Objects.requireNonNullElse(labeled.getText(), "");
        String start = text.substring(0, Math.min(text.length(), LONGEST_TEXT));
        String terms = Glossary.explain(start);
        return labeled.isTextTruncated() ? (start + "\n" + terms).strip() : terms;
    }
}
