package org.offscope.app.ui.findings;

import java.util.List;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Rectangle;
import org.offscope.app.ui.common.Badge;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Palette;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.report.RangeDrawing;

/** One finding in words: what happened, the drawing if it has one, and the fix. */
public final class FindingCard extends VBox {
    private static final double BAR_WIDTH = 260;
    private static final double BAR_HEIGHT = 14;
    private static final double THINNEST_BAR = 3;

    public FindingCard(Finding finding) {
        super(6, Controls.paragraph(finding.message()));
        for (Finding.Range range : finding.ranges()) {
            getChildren().add(drawn(range, finding.ranges()));
        }
        getChildren().add(new HBox(8, fixedWidth(Controls.label("Fix", "strong")), Controls.paragraph(finding.fix())));
    }

    private static Node drawn(Finding.Range range, List<Finding.Range> all) {
        RangeDrawing.Extent extent = RangeDrawing.Extent.of(range, all);
        double width = Math.max(THINNEST_BAR, (extent.to() - extent.from()) * BAR_WIDTH);
        Rectangle bar = new Rectangle(Math.min(extent.from() * BAR_WIDTH, BAR_WIDTH - width), 0, width, BAR_HEIGHT);
        bar.setFill(range.equals(all.getFirst()) ? Palette.BLUE : Palette.RED);
        Pane track = new Pane(new Rectangle(BAR_WIDTH, BAR_HEIGHT, Palette.GREY.deriveColor(0, 1, 1, 0.25)), bar);
        track.setMinWidth(BAR_WIDTH);
        track.setMaxHeight(BAR_HEIGHT);
        return Controls.styled(new HBox(track, Controls.paragraph(RangeDrawing.caption(range), "small-text")), "row");
    }

    /** The finding's severity on a coloured pill. */
    public static Label badge(Finding finding) {
        Label badge = Badge.of(
                finding.severity().id(),
                switch (finding.severity()) {
                    case ERROR -> Palette.RED;
                    case WARNING -> Palette.OCHRE;
                    case NOTE -> Palette.GREY;
                });
        badge.setMinWidth(68);
        badge.setAlignment(Pos.CENTER);
        return badge;
    }

    /** How sure the finding is, explained on hover. */
    public static Label confidence(Finding finding) {
        String meaning = finding.confidence() == Confidence.PROVEN
                ? "The input shows this outright."
                : "The input fits this, but does not prove it.";
        return fixedWidth(Hover.explained(Controls.label(finding.confidence().id(), "muted", "small-text"), meaning));
    }

    static Label fixedWidth(Label label) {
        label.setMinWidth(USE_PREF_SIZE);
        return label;
    }
}
