package org.offscope.app.ui;

import javafx.beans.property.StringProperty;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.offscope.app.ui.common.Controls;

/** The last failure, until it is dismissed. */
final class ComplaintBanner extends HBox {
    ComplaintBanner(StringProperty complaint) {
        Label lead = Controls.label("Problem:", "strong");
        lead.setGraphic(new FontIcon(Feather.ALERT_CIRCLE));
        lead.setMinWidth(USE_PREF_SIZE);
        Label sentence = Controls.paragraph("");
        sentence.setId("complaint");
        sentence.textProperty().bind(complaint);
        getChildren()
                .addAll(
                        lead,
                        sentence,
                        Controls.spacer(),
                        Controls.iconButton("Dismiss", Feather.X, () -> complaint.set("")));
        getStyleClass().addAll("row", "complaint-banner");
        Controls.onlyWhen(complaint.isNotEmpty(), this);
    }
}
