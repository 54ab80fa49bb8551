package org.offscope.app.ui.log;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.workspace.Job;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Events;
import org.offscope.trace.Text;
import org.offscope.trace.TextPosition;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.calls.CallTrace;
import org.offscope.trace.query.EventSearch;
import org.offscope.trace.text.LineNumbers;
import org.offscope.trace.text.TextRows;
import org.offscope.trace.text.TextSearch;

/** The rows in view of one of the trace's texts. The marked row and the selected event follow each other. */
final class LogViewModel {
    /** {@code number} is empty for the rest of a long line, and until lines have been counted that far. */
    record Row(long offset, String number, String text, boolean marked) {}

    /** {@code rows} cover the bytes from {@code start} to {@code end} of {@code size}. */
    record Page(List<Row> rows, long start, long end, long size) {
        static final Page EMPTY = new Page(List.of(), 0, 0, 0);
    }

    private static final long NO_MARK = -1;
    private static final long MOST_COPIED_BYTES = 16 << 20;

    private final Workspace workspace;
    private final Predicate<Text> wanted;
    private final ReadOnlyObjectWrapper<List<Text>> texts = new ReadOnlyObjectWrapper<>(List.of());
    private final ObjectProperty<@Nullable Text> text = new SimpleObjectProperty<>();
    private final ReadOnlyObjectWrapper<Page> page = new ReadOnlyObjectWrapper<>(Page.EMPTY);
    private final StringProperty query = new SimpleStringProperty("");
    private final ObjectProperty<Passage> passage = new SimpleObjectProperty<>(Passage.NONE);
    private final ReadOnlyStringWrapper searchOutcome = new ReadOnlyStringWrapper("");
    private final Map<Text, LineNumbers> lineNumbers = new HashMap<>();
    private final Refresher<Text> counting;
    private Job lookup = Job.NONE;
    private long mark = NO_MARK;
    private int capacity = 1;

    LogViewModel(Workspace workspace, Predicate<Text> wanted) {
        this.workspace = workspace;
        this.wanted = wanted;
        counting = new Refresher<>(
                workspace.jobs(), "Counting lines", _ -> scrollTo(page.get().start()));
        text.subscribe((_, _) -> textChanged());
        query.subscribe((_, _) -> searchOutcome.set(""));
        workspace.traceProperty().subscribe((_, _) -> lineNumbers.clear());
        workspace.revision().subscribe(_ -> grown());
        workspace.selection().property().map(Selection::event).subscribe(_ -> revealSelected());
    }

    ReadOnlyObjectProperty<List<Text>> texts() {
        return texts.getReadOnlyProperty();
    }

    ObjectProperty<@Nullable Text> text() {
        return text;
    }

    ReadOnlyObjectProperty<Page> page() {
        return page.getReadOnlyProperty();
    }

    StringProperty query() {
        return query;
    }

    ReadOnlyStringProperty searchOutcome() {
        return searchOutcome.getReadOnlyProperty();
    }

    ObjectProperty<Passage> passage() {
        return passage;
    }

    /** Hands over the passage or, if there is none, the rows in view. */
    void copy(Consumer<String> clipboard) {
        Text shown = text.get();
        List<Row> inView = page.get().rows();
        if (shown == null || inView.isEmpty()) {
            return;
        }
        Passage copied = passage.get().isEmpty()
                ? new Passage(
                        new Passage.Place(inView.getFirst().offset(), 0),
                        new Passage.Place(inView.getLast().offset(), Integer.MAX_VALUE))
                : passage.get();
        if (copied.last().row() - copied.first().row() > MOST_COPIED_BYTES) {
            workspace
                    .complaint()
                    .set("over " + Units.bytes(MOST_COPIED_BYTES) + " of text is selected; copy less at a time.");
        } else {
            workspace.jobs().submit("Copying", _ -> copied.textIn(new TextRows(shown.bytes())), clipboard);
        }
    }

    int capacity() {
        return capacity;
    }

    void setCapacity(int rows) {
        // Before the first layout there was no room for the lines above the mark.
        boolean placeAnew = capacity == 1 && mark != NO_MARK;
        capacity = Math.max(1, rows);
        scrollTo(placeAnew ? 0 : page.get().start());
        revealMark();
    }

    void scrollBy(int count) {
        Text shown = text.get();
        if (shown != null) {
            scrollTo(new TextRows(shown.bytes()).step(page.get().start(), count));
        }
    }

    void scrollTo(long offset) {
        Text shown = text.get();
        if (shown == null) {
            page.set(Page.EMPTY);
            return;
        }
        TextRows rows = new TextRows(shown.bytes());
        long start = Math.min(rows.rowAt(offset), rows.step(rows.rowAt(rows.size()), 1 - capacity));
        OptionalLong firstLine = numbersOf(shown).lineAt(start);
        long line = firstLine.orElse(0);
        List<Row> visible = new ArrayList<>();
        long at = start;
        while (visible.size() < capacity && at < rows.size()) {
            long next = rows.next(at);
            String number = firstLine.isPresent() && rows.startsLine(at) ? Long.toString(line) : "";
            visible.add(new Row(at, number, rows.text(at), at <= mark && mark < next));
            line += rows.startsLine(next) ? 1 : 0;
            at = next;
        }
        page.set(new Page(visible, start, at, rows.size()));
    }

    /** Marks the row that holds a byte, and selects the event that it tells of, if any. */
    void pick(long offset) {
        Text shown = text.get();
        if (shown == null) {
            return;
        }
        mark = offset;
        revealMark();
        Trace trace = workspace.trace();
        TextRows rows = new TextRows(shown.bytes());
        TextPosition row = new TextPosition(trace.texts().indexOf(shown), rows.rowAt(offset));
        lookup.cancel();
        lookup = workspace
                .jobs()
                .submit(
                        "Finding the line's event",
                        _ -> EventSearch.inText(trace, row, rows.next(row.offset())),
                        event -> {
                            if (event != Events.NONE) {
                                workspace.selection().event(event);
                            }
                        });
    }

    /** Goes to the next row that holds the query, or the previous one. */
    void find(boolean forward) {
        Text shown = text.get();
        String needle = query.get();
        if (shown == null || needle.isEmpty()) {
            return;
        }
        TextRows rows = new TextRows(shown.bytes());
        long marked = mark == NO_MARK ? page.get().start() : rows.rowAt(mark);
        long from = forward && mark != NO_MARK ? rows.next(marked) : marked;
        lookup.cancel();
        lookup = workspace
                .jobs()
                .submit(
                        "Searching",
                        progress -> TextSearch.find(rows.bytes(), needle, from, forward, progress),
                        found -> {
                            searchOutcome.set(found.isPresent() ? "" : "Not found");
                            found.ifPresent(this::pick);
                        });
    }

    private LineNumbers numbersOf(Text shown) {
        return lineNumbers.computeIfAbsent(shown, LineNumbers::new);
    }

    private void textChanged() {
        lookup.cancel();
        mark = NO_MARK;
        passage.set(Passage.NONE);
        scrollTo(0);
        Text shown = text.get();
        if (shown == null) {
            counting.stop();
            return;
        }
        LineNumbers numbers = numbersOf(shown);
        counting.restart(progress -> {
            numbers.update(progress);
            return shown;
        });
    }

    private void grown() {
        List<Text> available = workspace.trace().texts().stream()
                .filter(candidate -> wanted.test(candidate) && candidate.bytes().byteSize() > 0)
                .toList();
        texts.set(available);
        Text shown = text.get();
        if (shown == null || !available.contains(shown)) {
            text.set(available.isEmpty() ? null : available.getFirst());
        }
        Page old = page.get();
        scrollTo(workspace.isLive() && old.end() == old.size() ? Long.MAX_VALUE : old.start());
        counting.refresh();
    }

    private void revealSelected() {
        TextPosition position = positionOf(workspace.selection().get());
        Text source = position == null ? null : workspace.trace().texts().get(position.text());
        if (position != null && texts.get().contains(source)) {
            text.set(source);
            mark = position.offset();
        } else {
            mark = NO_MARK;
        }
        revealMark();
    }

    /** A recorded launch has no line of its own, so its first traced call stands in. */
    private @Nullable TextPosition positionOf(Selection selected) {
        if (selected.event() == Events.NONE) {
            return null;
        }
        TextPosition own = workspace.trace().positionOf(selected.event());
        CallTrace calls = workspace.calls().get().ofLaunch(selected.launch());
        return own != null || calls == null ? own : workspace.trace().positionOf(calls.firstEvent());
    }

    private void revealMark() {
        Text shown = text.get();
        Page old = page.get();
        if (shown == null || mark == NO_MARK || (old.start() <= mark && mark < old.end())) {
            scrollTo(old.start());
        } else {
            TextRows rows = new TextRows(shown.bytes());
            scrollTo(rows.step(rows.rowAt(mark), -capacity / 3));
        }
    }
}
