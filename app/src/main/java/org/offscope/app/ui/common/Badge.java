package org.offscope.app.ui.common;

import javafx.geometry.Insets;
import javafx.scene.control.Label;
import javafx.scene.layout.Background;
import javafx.scene.layout.BackgroundFill;
import javafx.scene.layout.CornerRadii;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;
import org.offscope.image.DebugVerdict;
import org.offscope.image.ExecMode;

/** A word on a coloured pill. */
public final class Badge {
    private Badge() {}

    /** Any word in any of the {@link Palette}'s colours. */
    public static Label of(String text, Color colour) {
        Label badge = Controls.label(text, "badge");
        badge.setBackground(new Background(new BackgroundFill(colour, new CornerRadii(9), Insets.EMPTY)));
        badge.setMinWidth(Region.USE_PREF_SIZE);
        return badge;
    }

    /** An execution mode, explained on hover. */
    public static Label of(ExecMode mode) {
        return Hover.explained(of(mode.id(), Palette.of(mode)), mode.meaning());
    }

    /** Whether a DebugKind bit can work. */
    public static Label of(DebugVerdict.Answer answer) {
        return of(
                answer.id(),
                switch (answer) {
                    case YES -> Palette.GREEN;
                    case NO -> Palette.GREY;
                    case UNKNOWN -> Palette.OCHRE;
                });
    }
}
