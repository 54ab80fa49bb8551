package org.offscope.app.ui.events;

import java.util.List;
import java.util.stream.IntStream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleObjectProperty;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.Units;
import org.offscope.trace.query.EventFilter;
import org.offscope.trace.query.EventRows;
import org.offscope.trace.query.TimeOrigin;

/** A window of a few rows on the filtered events. A table control is never handed more than it can show. */
final class EventsViewModel {
    /** The {@code events} in view start at row {@code top} of {@code total}. */
    record Page(int top, int total, List<Integer> events) {}

    /** Until the table has a height; with one row, the first frame would be nearly empty. */
    private static final int FIRST_CAPACITY = 5;

    private final Workspace workspace;
    private final ObjectProperty<EventFilter> filter = new SimpleObjectProperty<>(EventFilter.ALL);
    private final ReadOnlyObjectWrapper<Page> page = new ReadOnlyObjectWrapper<>(new Page(0, 0, List.of()));
    private final ReadOnlyObjectProperty<Long> originNanos;
    private final Refresher<EventRows> filtering;
    private EventRows rows;
    private int capacity = FIRST_CAPACITY;

    EventsViewModel(Workspace workspace) {
        this.workspace = workspace;
        rows = new EventRows(workspace.trace(), EventFilter.ALL);
        originNanos = workspace.derive("Finding the first time", 0L, trace -> new TimeOrigin(trace)::update);
        filtering = new Refresher<>(workspace.jobs(), "Filtering events", _ -> grown());
        workspace.traceProperty().subscribe((_, _) -> refilter());
        filter.subscribe((_, _) -> refilter());
        workspace.revision().subscribe((_, _) -> {
            grown(); // Without a filter the new rows are known at once.
            filtering.refresh();
        });
        workspace.selection().property().map(selected -> selected.event()).subscribe((_, _) -> revealSelected());
        refilter();
    }

    ObjectProperty<EventFilter> filter() {
        return filter;
    }

    ReadOnlyObjectProperty<Page> page() {
        return page.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<Long> originNanos() {
        return originNanos;
    }

    int capacity() {
        return capacity;
    }

    /** How long after the trace's first time an event started. */
    String startOf(int event) {
        long start = workspace.trace().events().get(Column.START_NANOS, event);
        return start == Events.ABSENT ? "" : Units.duration(start - originNanos.get());
    }

    void setCapacity(int visibleRows) {
        capacity = Math.max(1, visibleRows);
        scrollTo(page.get().top());
        revealSelected();
    }

    void scrollTo(long row) {
        int total = rows.size();
        int top = Math.clamp(row, 0, Math.max(0, total - capacity));
        List<Integer> events = IntStream.range(top, Math.min(total, top + capacity))
                .mapToObj(rows::event)
                .toList();
        page.set(new Page(top, total, events));
    }

    /** Selects the row {@code distance} rows from the selected one. */
    void moveSelection(long distance) {
        if (rows.size() == 0) {
            return;
        }
        int selected = workspace.selection().get().event();
        long from = selected == Events.NONE ? page.get().top() - 1L : rows.rowAtOrAfter(selected);
        // An event that the filter hides lies between two rows, and the one after it is the first step down.
        boolean hidden = selected != Events.NONE && from < rows.size() && rows.event((int) from) != selected;
        long to = from + (hidden && distance > 0 ? distance - 1 : distance);
        workspace.selection().event(rows.event(Math.clamp(to, 0, rows.size() - 1)));
    }

    private void refilter() {
        EventRows fresh = new EventRows(workspace.trace(), filter.get());
        rows = fresh;
        page.set(new Page(0, 0, List.of()));
        scrollTo(0);
        filtering.restart(progress -> {
            fresh.update(progress);
            return fresh;
        });
    }

    /** A running program's table stays at its end, unless the user has scrolled away from there. */
    private void grown() {
        Page old = page.get();
        boolean atEnd = old.top() + capacity >= old.total();
        scrollTo(atEnd && workspace.isLive() ? Integer.MAX_VALUE : old.top());
        if (old.total() == 0) {
            revealSelected();
        }
    }

    private void revealSelected() {
        int selected = workspace.selection().get().event();
        if (selected == Events.NONE) {
            return;
        }
        int row = rows.rowAtOrAfter(selected);
        int top = page.get().top();
        if (row == top + capacity) {
            scrollTo(top + 1L);
        } else if (row == top - 1) {
            scrollTo(row);
        } else if (row < top || row > top + capacity) {
            scrollTo(row - capacity / 2);
        } else {
            scrollTo(top);
        }
    }
}
