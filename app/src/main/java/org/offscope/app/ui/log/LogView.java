package org.offscope.app.ui.log;

import java.util.function.Predicate;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.BorderPane;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.common.Choices;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.SearchBox;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Text;
import org.offscope.trace.Units;

/** The panes that show a trace's raw text. */
public final class LogView {
    private LogView() {}

    /** The Log tab. */
    public static Node logs(Workspace workspace) {
        return searchable(
                workspace,
                "log",
                _ -> true,
                new EmptyState(
                        "No log is open",
                        "Run the program with LIBOMPTARGET_INFO=-1 (GCC: GOMP_DEBUG=1 or GCN_DEBUG=1), "
                                + "then open or paste what it prints."));
    }

    /** The Program output tab. */
    public static Node programOutput(Workspace workspace) {
        return searchable(
                workspace,
                "output",
                text -> text.origin() != Text.Origin.LOG,
                new EmptyState(
                        "No program output",
                        "What a running or recorded program prints appears here. "
                                + "In a log it is mixed with the runtime's lines, in the Log tab."));
    }

    /** The lines around the selected event, for use inside another view. */
    public static Node excerpt(Workspace workspace, String id) {
        return new LogText(new LogViewModel(workspace, _ -> true), id);
    }

    private static Node searchable(Workspace workspace, String id, Predicate<Text> wanted, EmptyState empty) {
        LogViewModel model = new LogViewModel(workspace, wanted);
        Choices<Text> texts =
                new Choices<>(model.texts(), model.text(), text -> UserText.fileName(text.name()), model.text()::set);
        texts.setAccessibleText("Text to show");
        texts.setMaxWidth(320);
        Label size = Controls.label("", "muted");
        size.textProperty().bind(model.page().map(page -> Units.bytes(page.size())));
        SearchBox search =
                new SearchBox(id + "-search", "Find text", model.query(), model.searchOutcome(), model::find);
        BorderPane pane = new BorderPane(new LogText(model, id + "-text"));
        pane.setTop(Controls.bar(texts, search, Controls.spacer(), size));
        return EmptyState.or(model.texts().map(available -> available.isEmpty() ? empty : null), pane);
    }
}
