package org.offscope.app.ui;

import java.util.List;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.image.ImageView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.offscope.app.shared.Example;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.settings.Settings;
import org.offscope.app.ui.settings.Store;
import org.offscope.app.ui.settings.WindowState;

/** The ways to begin and what was opened before, shown while nothing is open. */
final class Welcome extends VBox {
    private static final int MOST_FILES = 6;
    private static final int MOST_PROGRAMS = 3;
    private static final int LOGO_SIZE = 64;

    Welcome(FileActions files, DebugActions debug, Store store) {
        setId("welcome");
        ImageView logo = new ImageView(Theme.icon(256));
        logo.setFitWidth(LOGO_SIZE);
        logo.setFitHeight(LOGO_SIZE);
        VBox name = new VBox(
                Controls.label("Offscope", "title"),
                Controls.label("See what an OpenMP program does on the GPU.", "muted"));

        VBox ways = new VBox(
                18,
                ways("Start", List.of(files.open(), files.paste(), debug.run(), debug.attach(), files.compare())),
                ways(
                        "Demos, which need no GPU and no compiler",
                        Stream.of(Example.values()).map(files::demo).toList()));
        VBox recentFiles = column("Recent files");
        recentFiles.setId("recent-files");
        store.state()
                .property()
                .map(WindowState::recent)
                .subscribe(recent -> fill(
                        recentFiles,
                        recent.stream().limit(MOST_FILES).map(files::reopen).toList(),
                        "Files that you open are listed here."));
        VBox programs = column("Recent programs");
        programs.setId("recent-programs");
        store.settings()
                .property()
                .map(Settings::runs)
                .subscribe(runs -> fill(
                        programs,
                        runs.stream().limit(MOST_PROGRAMS).map(debug::runAgain).toList(),
                        "Programs that you run are listed here."));

        Label hint = Controls.paragraph(
                "Drop files anywhere on this window. For a log, run your program with LIBOMPTARGET_INFO=-1 (GCC: GOMP_DEBUG=1) and keep its stderr.",
                "muted",
                "drop-hint");
        hint.setMaxWidth(Double.MAX_VALUE);
        VBox sheet = new VBox(
                Controls.styled(new HBox(logo, name), "row", "masthead"),
                Controls.styled(new HBox(ways, Controls.styled(new VBox(recentFiles, programs), "recent")), "columns"),
                hint);
        getChildren().add(Controls.styled(sheet, "sheet"));
    }

    private static VBox ways(String title, List<Action> actions) {
        VBox ways = column(title);
        for (Action way : actions) {
            Button button = way.button("welcome");
            Hover.explained(button, ""); // The explanation stands beside it.
            ways.getChildren()
                    .add(Controls.styled(
                            new HBox(button, Controls.paragraph(way.explanation(), "muted")), "row", "way"));
        }
        return ways;
    }

    private static VBox column(String title) {
        return Controls.styled(new VBox(Controls.label(title, "heading")), "column");
    }

    private static void fill(VBox column, List<Action> entries, String whenEmpty) {
        column.getChildren().remove(1, column.getChildren().size());
        entries.forEach(entry -> column.getChildren().add(line(entry)));
        if (entries.isEmpty()) {
            column.getChildren().add(Controls.label(whenEmpty, "muted"));
        }
    }

    private static Node line(Action entry) {
        Label folder = Controls.label(entry.explanation(), "muted", "small-text");
        folder.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        folder.setPrefWidth(0);
        folder.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(folder, Priority.ALWAYS);
        return Controls.styled(new HBox(Controls.link(entry.title(), entry.run()), folder), "row");
    }
}
