package org.offscope.app.ui;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuBar;
import javafx.scene.control.RadioMenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.ToggleGroup;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.offscope.app.shared.Example;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.common.ContextMenus;
import org.offscope.app.ui.findings.ReportActions;
import org.offscope.app.ui.settings.Settings;
import org.offscope.app.ui.settings.Store;
import org.offscope.app.ui.settings.WindowState;
import org.offscope.app.ui.stepping.StepActions;
import org.offscope.app.ui.workspace.View;

/** The menu bar, which also serves the shortcuts. */
final class Menus extends MenuBar {
    private final List<Action> actions = new ArrayList<>();

    Menus() {
        setMinWidth(USE_PREF_SIZE);
        setAccessibleText("Menus");
    }

    /** Adds a menu whose groups have a rule between them. */
    Menu add(String title, List<List<Action>> groups) {
        Menu menu = new Menu(title);
        for (List<Action> group : groups) {
            if (!menu.getItems().isEmpty()) {
                menu.getItems().add(new SeparatorMenuItem());
            }
            group.forEach(action -> menu.getItems().add(action.menuItem()));
            actions.addAll(group);
        }
        getMenus().add(menu);
        return menu;
    }

    /** Everything that the menus offer, in their order. */
    List<Action> actions() {
        return List.copyOf(actions);
    }

    void addFile(FileActions files, Action saveChart, Store store) {
        Menu menu = add(
                "_File",
                List.of(
                        List.of(files.open(), files.paste(), files.compare()),
                        Stream.of(Example.values())
                                .map(example -> files.demo(example).titled("Demo: " + example.title()))
                                .toList(),
                        List.of(
                                files.save(),
                                saveChart,
                                ReportActions.action(files.workspace(), () -> {}),
                                ReportActions.save(files.workspace(), files::stage)),
                        files.exports(),
                        List.of(files.closeAll(), files.quit())));
        Menu recent = new Menu("Open recent", new FontIcon(Feather.CLOCK));
        store.state().property().map(WindowState::recent).subscribe(entries -> {
            recent.setDisable(entries.isEmpty());
            recent.getItems()
                    .setAll(entries.stream()
                            .map(entry -> files.reopen(entry).menuItem())
                            .toList());
            recent.getItems()
                    .addAll(
                            new SeparatorMenuItem(),
                            ContextMenus.item(
                                    "Clear the list", () -> store.state().change(WindowState::withoutRecent)));
        });
        menu.getItems().add(1, recent);
    }

    void addDebug(DebugActions debug, StepActions steps) {
        add(
                "_Debug",
                List.of(
                        List.of(debug.run(), debug.attach(), debug.restart()),
                        List.of(
                                steps.resume().titled("Continue, or replay"),
                                steps.pause(),
                                steps.nextLaunch(),
                                steps.finish()),
                        List.of(
                                steps.over().titled("Step over"),
                                steps.into().titled("Step into"),
                                steps.out().titled("Step out"),
                                steps.back().titled("Step back"),
                                steps.instruction()),
                        List.of(debug.toggleBreakpoint(), debug.conditionalBreakpoint(), debug.deleteBreakpoints()),
                        List.of(steps.detach(), steps.stop())));
    }

    void addView(ViewActions views, Action goTo, Action navigator) {
        Panes panes = views.panes();
        add(
                "_Go",
                List.of(
                        List.of(goTo, navigator),
                        Stream.of(View.values())
                                .filter(view -> !view.isBelow())
                                .map(views::show)
                                .toList(),
                        Stream.of(View.values())
                                .filter(View::isBelow)
                                .map(views::show)
                                .toList()));
        Menu menu = add(
                "_View",
                List.of(List.of(
                        views.toggle("navigator", "Shortcut+B", panes.navigator),
                        views.toggle("inspector", "Shortcut+I", panes.inspector),
                        views.toggle("lower tabs", "Shortcut+J", panes.lowerTabs),
                        views.resetLayout())));
        menu.getItems().add(new SeparatorMenuItem());
        ToggleGroup themes = new ToggleGroup();
        for (Settings.Look look : Settings.Look.values()) {
            Action choose = views.theme(look);
            RadioMenuItem item = new RadioMenuItem(choose.title());
            item.setToggleGroup(themes);
            item.setOnAction(_ -> choose.run().run());
            views.store().settings().property().subscribe(settings -> item.setSelected(settings.theme() == look));
            menu.getItems().add(item);
            actions.add(choose);
        }
    }
}
