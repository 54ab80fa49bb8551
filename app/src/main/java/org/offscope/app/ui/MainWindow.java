package org.offscope.app.ui;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.beans.binding.Bindings;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import javafx.util.Duration;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.clipping.TableCopying;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Focus;
import org.offscope.app.ui.common.Frames;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.help.Glossary;
import org.offscope.app.ui.help.Help;
import org.offscope.app.ui.help.HoverHelp;
import org.offscope.app.ui.jump.JumpBox;
import org.offscope.app.ui.live.DebugKindNotice;
import org.offscope.app.ui.live.DebugKindSwitches;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.live.ShownLaunch;
import org.offscope.app.ui.navigator.NavigatorView;
import org.offscope.app.ui.settings.RecentFiles;
import org.offscope.app.ui.settings.Store;
import org.offscope.app.ui.stepping.Histories;
import org.offscope.app.ui.stepping.Replays;
import org.offscope.app.ui.stepping.StepActions;
import org.offscope.app.ui.workspace.Destination;
import org.offscope.app.ui.workspace.Opener;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.ImageFile;

/** The frame: the toolbar, the panes or the welcome page, and the status bar. */
final class MainWindow {
    private static final Duration POLL_INTERVAL = Duration.millis(150);

    private final Workspace workspace = new Workspace();
    private final Debugger debugger = new Debugger(workspace);
    private final NavigatorView navigator;
    private final Menus menus;
    private final Store store;
    private final UnsavedTrace unsaved;
    private final Opener opener;
    private final FileActions files;
    private final DebugActions debug;
    private final StepActions steps;
    private final Help help;

    /** Fills a stage, which the caller shows. */
    MainWindow(Stage stage, Store store) {
        this.store = store;
        // Before any control, or else JavaFX loads its own theme first.
        Theme.start(store.settings().get().theme());
        navigator = new NavigatorView(workspace, debugger.breakpoints());
        menus = new Menus();
        unsaved = new UnsavedTrace(stage, workspace, debugger);
        opener = new Opener(
                workspace,
                unsaved::beforeLosing,
                paths -> store.state().change(state -> state.withRecent(RecentFiles.of(paths))));
        files = new FileActions(stage, workspace, opener, unsaved);
        Replays replays = new Replays(workspace, debugger, unsaved::beforeLosing);
        steps = new StepActions(debugger, replays);
        debug = new DebugActions(stage, workspace, debugger, unsaved, store);
        help = new Help(stage, menus::actions);
        debug.rememberRuns();

        Panes panes = new Panes(
                workspace,
                navigator,
                new Views(
                        workspace,
                        debugger,
                        replays,
                        new ShownLaunch(workspace, debugger),
                        new Histories(workspace, debugger, replays))::build);
        JumpBox jump = new JumpBox(workspace, this::destinations);
        StatusBar status = new StatusBar(workspace, debugger, replays);
        // They lie over the free end of the row of tabs, so that nothing moves when one appears.
        VBox notices = Controls.styled(
                new VBox(
                        new ComplaintBanner(workspace.complaint()),
                        new DebugKindNotice(workspace, debugger, debug.restart().run())),
                "notices");
        notices.setPickOnBounds(false);
        StackPane.setAlignment(notices, Pos.TOP_RIGHT);
        StackPane root = new StackPane(
                new BorderPane(new StackPane(welcomeOr(panes, stage), notices), toolbar(), null, status, null), jump);
        Scene scene = WindowPlacement.restore(stage, root, panes, store);
        root.getChildren().add(new DropZone(scene, opener));
        root.requestFocus(); // Or else the first text field has it, and hides its prompt.
        equip(scene);
        fillMenus(panes, jump.action(), new ChartPictures(workspace, scene));

        stage.getIcons().addAll(Theme.icon(32), Theme.icon(64));
        stage.titleProperty()
                .bind(Bindings.createStringBinding(this::title, workspace.traceProperty(), workspace.files()));
        stage.setOnCloseRequest(request -> {
            request.consume();
            files.quit().run().run();
        });
        pollUntilClosed(stage, status);
    }

    Workspace workspace() {
        return workspace;
    }

    UnsavedTrace unsaved() {
        return unsaved;
    }

    /** Opens files or starts a program. */
    void start(Startup startup) {
        switch (startup) {
            case Startup.Open open when open.inputs().isEmpty() -> {}
            case Startup.Open open -> opener.open(_ -> open.inputs());
            case Startup.Demo demo -> files.demo(demo.example()).run().run();
            case Startup.Debug started -> debugger.begin(_ -> started.session(), started.commands());
        }
    }

    private void equip(Scene scene) {
        Theme.style(scene);
        scene.getStylesheets().add(Theme.stylesheet("frame"));
        TableCopying.install(scene);
        HoverHelp.install(scene);
        scene.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ESCAPE) {
                workspace.selection().buffer(null);
            }
        });
    }

    private void fillMenus(Panes panes, Action goTo, ChartPictures charts) {
        Action saveChart = new Action(
                "Save the chart as PNG…",
                Feather.IMAGE,
                "Shortcut+Shift+S",
                "Save the chart in the front tab.",
                charts::saveShown);
        Action toNavigator = new Action("Navigator", Feather.LIST, "Shortcut+0", "Kernels, images and buffers.", () -> {
            panes.navigator.shown().set(true);
            Focus.inside(navigator.getCenter());
        });
        menus.addFile(files, saveChart, store);
        menus.addDebug(debug, steps);
        menus.addView(new ViewActions(workspace, panes, store), goTo, toNavigator);
        menus.add("_Help", List.of(List.of(help.keys(), help.glossary()), List.of(help.about())));
    }

    private void pollUntilClosed(Stage stage, StatusBar status) {
        Timeline polling = new Timeline(new KeyFrame(POLL_INTERVAL, _ -> {
            workspace.poll();
            status.poll();
            if (workspace.complaint().get().isEmpty()) {
                store.nextProblem().ifPresent(workspace.complaint()::set);
            }
        }));
        polling.setCycleCount(Animation.INDEFINITE);
        polling.play();
        stage.addEventHandler(WindowEvent.WINDOW_HIDDEN, _ -> {
            polling.stop();
            opener.closeAll();
        });
    }

    private Node welcomeOr(Panes panes, Stage stage) {
        Welcome welcome = new Welcome(files, debug, store);
        welcome.visibleProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> workspace.isEmpty() && workspace.frontTab(false).get() == View.OVERVIEW,
                        workspace.traceProperty(),
                        workspace.files(),
                        workspace.frontTab(false)));
        panes.visibleProperty().bind(welcome.visibleProperty().not());
        StackPane both = new StackPane(welcome);
        // The panes would take a third of the start, so they are styled once the welcome page is on screen.
        Runnable addPanes = () -> {
            if (panes.getParent() == null) {
                both.getChildren().addFirst(panes);
            }
        };
        welcome.visibleProperty().subscribe((_, _) -> addPanes.run());
        stage.setOnShown(_ -> Frames.afterNext(addPanes));
        return both;
    }

    private List<Destination> destinations() {
        Stream<Destination> commands = menus.actions().stream()
                .filter(action -> action.enabled().getValue())
                .map(action -> Destination.of("Command", action));
        Stream<Destination> recent =
                store.state().get().recent().stream().map(entry -> Destination.of("Recent", files.reopen(entry)));
        Stream<Destination> runs =
                store.settings().get().runs().stream().map(run -> Destination.of("Run", debug.runAgain(run)));
        Stream<Destination> terms = Glossary.all().stream()
                .map(term -> new Destination("Term", term.name(), term.meaning(), () -> help.showTerms(term.name())));
        return Stream.of(navigator.destinations().stream(), recent, runs, commands, terms)
                .flatMap(part -> part)
                .toList();
    }

    private String title() {
        return Stream.concat(workspace.files().get().stream().map(ImageFile::name), Stream.of(workspace.traceName()))
                .filter(name -> !name.isEmpty())
                .distinct()
                .map(name -> name + " – ")
                .collect(Collectors.joining("", "", "Offscope"));
    }

    private Node toolbar() {
        List<List<Action>> groups = List.of(
                List.of(
                        files.open().titled("Open"),
                        debug.run().titled("Run"),
                        debug.attach().titled("Attach")),
                List.of(
                        steps.resume(),
                        steps.pause(),
                        steps.over(),
                        steps.into(),
                        steps.out(),
                        steps.back(),
                        steps.stop()));
        return new Toolbar(menus, groups, steps.resumeTitle(), new DebugKindSwitches(workspace, debugger));
    }
}
