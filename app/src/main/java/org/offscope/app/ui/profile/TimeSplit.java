package org.offscope.app.ui.profile;

import javafx.scene.control.Label;
import javafx.scene.layout.Background;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.scene.paint.Color;
import javafx.scene.shape.Rectangle;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Palette;
import org.offscope.trace.EventKind;
import org.offscope.trace.Units;
import org.offscope.trace.timing.TimeProfile;

/** The split of a run's time, as a sentence and one bar. */
public final class TimeSplit extends VBox {
    private static final double BAR_HEIGHT = 16;

    public TimeSplit(TimeProfile profile) {
        super(5);
        getStyleClass().add("time-split");
        HBox bar = new HBox();
        FlowPane legend = new FlowPane(16, 2);
        for (TimeProfile.Share share : profile.split()) {
            Region piece = new Region();
            piece.setBackground(Background.fill(colourOf(share.part())));
            piece.setMinSize(1, BAR_HEIGHT);
            piece.prefWidthProperty().bind(widthProperty().multiply((double) share.nanos() / profile.nanos()));
            bar.getChildren().add(piece);
            legend.getChildren()
                    .add(new Label(
                            share.part().title() + " " + Units.duration(share.nanos()) + ", "
                                    + profile.share(share.nanos()),
                            new Rectangle(9, 9, colourOf(share.part()))));
        }
        bar.setPrefWidth(0);
        getChildren()
                .addAll(
                        Controls.label(profile.headline(), "heading"),
                        bar,
                        legend,
                        Controls.paragraph(String.join(" ", profile.remarks()), "muted", "small-text"));
    }

    private static Color colourOf(TimeProfile.Part part) {
        return switch (part) {
            case KERNELS -> Palette.of(EventKind.LAUNCH);
            case COPIES -> Palette.of(EventKind.COPY_TO_DEVICE);
            case ALLOCATION -> Palette.of(EventKind.ALLOCATE);
            case REST -> Palette.GREY.deriveColor(0, 1, 1, 0.45);
        };
    }
}
