package org.offscope.app.ui.common;

import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** The headings, notes and boxes of a page that explains something. */
public final class Prose {
    private Prose() {}

    /** A heading with a rule under it, then the body. */
    public static VBox section(String title, Node... body) {
        Label heading = Controls.label(title, "heading", "section-heading");
        heading.setMaxWidth(Double.MAX_VALUE);
        VBox section = new VBox(6, heading);
        section.getChildren().addAll(body);
        return section;
    }

    /** A quiet sentence. */
    public static Label note(String text) {
        return Controls.paragraph(text, "muted");
    }

    /** A sentence in a box whose tone is {@code caution} or {@code alarm}. */
    public static Node box(String text, String tone) {
        return Controls.styled(new VBox(Controls.paragraph(text)), "panel", tone);
    }
}
