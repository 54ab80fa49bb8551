package org.offscope.app.ui.inspector;

import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.inspector.InspectorSection.Fact;
import org.offscope.app.ui.workspace.Workspace;

/** The pane on the right. */
public final class InspectorView extends BorderPane {
    private static final int ONE_LINE_CHARACTERS = 30;

    private final VBox content = new VBox();
    private final InspectorViewModel model;
    private List<InspectorSection> shown = List.of();

    public InspectorView(Workspace workspace) {
        model = new InspectorViewModel(workspace);
        setId("inspector");
        getStylesheets().add(Theme.stylesheet("inspector"));
        setTop(Controls.bar(
                Controls.label("Inspector", "strong"),
                Controls.spacer(),
                Controls.iconButton("Copy these fields", Feather.COPY, () -> Controls.copy(model.asText()))));
        setCenter(Controls.page(content));
        model.sections().subscribe(this::show);
    }

    public ObservableValue<Boolean> hasSomethingToSay() {
        return model.hasSomethingToSay();
    }

    /** Stepping through a kernel's events changes only the first sections, so the others keep their nodes. */
    private void show(List<InspectorSection> sections) {
        List<InspectorSection> distinct = sections.stream().distinct().toList();
        List<Node> nodes = distinct.stream()
                .map(section ->
                        shown.contains(section) ? content.getChildren().get(shown.indexOf(section)) : nodeOf(section))
                .toList();
        shown = distinct;
        content.getChildren().setAll(nodes);
    }

    private Node nodeOf(InspectorSection section) {
        VBox box = Controls.styled(
                new VBox(Hover.explained(Controls.paragraph(section.title(), "section-title"), section.source())),
                "section");
        section.facts().forEach(fact -> box.getChildren().add(nodeOf(fact)));
        return box;
    }

    private Node nodeOf(Fact fact) {
        Label name = Controls.paragraph(fact.name(), "fact-name");
        Label value = Controls.paragraph(fact.value(), "fact-value");
        boolean fitsOneLine = fact.name().length() + fact.value().length() <= ONE_LINE_CHARACTERS;
        VBox box = fitsOneLine ? new VBox(new HBox(name, Controls.spacer(), value)) : new VBox(name, value);

        return Hover.explained(box, fact.meaning());
    }
}
