package org.offscope.app.ui.events;

import static org.offscope.trace.EventKind.ALLOCATE;
import static org.offscope.trace.EventKind.ASSERTION;
import static org.offscope.trace.EventKind.CALL;
import static org.offscope.trace.EventKind.COPY_FROM_DEVICE;
import static org.offscope.trace.EventKind.COPY_ON_DEVICE;
import static org.offscope.trace.EventKind.COPY_TO_DEVICE;
import static org.offscope.trace.EventKind.ERROR;
import static org.offscope.trace.EventKind.FALLBACK;
import static org.offscope.trace.EventKind.LAUNCH;
import static org.offscope.trace.EventKind.MAPPING_FOUND;
import static org.offscope.trace.EventKind.MAP_ITEM;
import static org.offscope.trace.EventKind.NOT_UNDERSTOOD;
import static org.offscope.trace.EventKind.RELEASE;

import java.util.EnumSet;
import java.util.Set;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.RowScrolling;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.EventKind;
import org.offscope.trace.Units;
import org.offscope.trace.query.EventFilter;

/** The Events tab: a filter above a table that scrolls through any number of events. */
public final class EventsView extends BorderPane {
    private final Workspace workspace;
    private final EventsViewModel model;
    private final TextField words = new TextField();
    private final Set<EventKind> chosenKinds = EnumSet.noneOf(EventKind.class);

    public EventsView(Workspace workspace) {
        this.workspace = workspace;
        this.model = new EventsViewModel(workspace);
        getStylesheets().add(Theme.stylesheet("events"));
        EventTable table = new EventTable(workspace, model);
        RowScrolling scrolling = new RowScrolling(
                table, rows -> model.scrollTo((long) model.page().get().top() + rows), model::scrollTo);
        model.page()
                .subscribe(page -> scrolling.show(
                        page.top(),
                        page.events().size(),
                        page.total(),
                        page.events().size()));
        BorderPane content = new BorderPane(table, filterBar(), scrolling.bar(), null, null);
        setCenter(EmptyState.or(workspace.revision().map(_ -> emptiness()), content));
    }

    private @Nullable EmptyState emptiness() {
        if (workspace.trace().events().size() > 0) {
            return null;
        }
        return !workspace.trace().runs().isEmpty() || workspace.isLive()
                ? new EmptyState("No events yet", "Launches and transfers appear here as the program makes them.")
                : new EmptyState(
                        "No events", "Open a log made with LIBOMPTARGET_INFO=-1 or a recording, or run a program.");
    }

    private HBox filterBar() {
        words.setId("event-filter");
        words.setPromptText("Filter: name, file:line, rank:N");
        words.setPrefWidth(230);
        words.setAccessibleText("Filter events");
        words.textProperty().subscribe((_, _) -> applyFilter());
        Label count = Controls.label("", "muted");
        count.setId("event-count");
        count.textProperty().bind(model.page().map(page -> Units.count(page.total(), "event", "events")));
        return Controls.bar(
                words,
                kinds("Launches", EnumSet.of(LAUNCH, FALLBACK)),
                kinds("Copies", EnumSet.of(COPY_TO_DEVICE, COPY_FROM_DEVICE, COPY_ON_DEVICE)),
                kinds("Mappings", EnumSet.of(MAP_ITEM, ALLOCATE, RELEASE, MAPPING_FOUND)),
                kinds("Calls", EnumSet.of(CALL, ASSERTION)),
                kinds("Problems", EnumSet.of(ERROR, NOT_UNDERSTOOD)),
                Controls.spacer(),
                count);
    }

    private ToggleButton kinds(String title, Set<EventKind> kinds) {
        ToggleButton toggle = Hover.explained(new ToggleButton(title), "Show only the kinds that are switched on.");
        toggle.setId("only-" + title);
        toggle.setMinWidth(Region.USE_PREF_SIZE);
        toggle.selectedProperty().subscribe((_, on) -> {
            chosenKinds.removeAll(kinds);
            if (on) {
                chosenKinds.addAll(kinds);
            }
            applyFilter();
        });
        return toggle;
    }

    private void applyFilter() {
        model.filter()
                .set(new EventFilter(chosenKinds.isEmpty() ? EventFilter.ALL.kinds() : chosenKinds, words.getText()));
    }
}
