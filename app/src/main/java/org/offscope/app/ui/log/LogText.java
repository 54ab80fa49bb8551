package org.offscope.app.ui.log;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.collections.ObservableList;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane.ScrollBarPolicy;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.Pane;
import javafx.scene.text.Text;
import org.fxmisc.flowless.VirtualizedScrollPane;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.model.ReadOnlyStyledDocumentBuilder;
import org.fxmisc.richtext.model.StyleSpans;
import org.fxmisc.richtext.model.StyledDocument;
import org.fxmisc.richtext.util.UndoUtils;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Focus;
import org.offscope.app.ui.common.Highlighter;
import org.offscope.app.ui.common.RowScrolling;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.log.LogViewModel.Page;
import org.offscope.app.ui.log.LogViewModel.Row;

/** Highlighted text. The text control holds only the rows in view, since it cannot take a large log whole. */
final class LogText extends BorderPane {
    private static final double BAR_HEIGHT = 12;
    private static final double ROW_HEIGHT = 16;
    private static final double DIGIT_WIDTH = 7.25;
    private static final Row BLANK = new Row(0, "", "", false);
    private static final Highlighter RUNTIME_LINES = new Highlighter(Pattern.compile("""
            (?<bad>(?i:\\berror\\b|Assertion|Memory access fault|libgomp:).*)\
            |(?<launch>Launching kernel|Entering OpenMP kernel|Going to dispatch kernel|Execute kernel)\
            |(?<to>Copying data from host to device)\
            |(?<from>Copying data from device to host)\
            |(?<quiet>^.{0,80}(?:info:|-->|debug:)|^ *\\S+:\\d+: Thread \\d+ Entering|⟨[\\d,]+ blanks⟩)\
            |(?<function>__kmpc_\\w+|<OpenMP Outlined Function>)"""));

    private final LogViewModel model;
    private final CodeArea area = new CodeArea();
    private final Pane gutter = Controls.styled(new Pane(), "line-numbers");
    private final RowScrolling scrolling;
    private List<Row> shown = List.of();

    LogText(LogViewModel model, String id) {
        this.model = model;
        setId(id);
        getStylesheets().add(Theme.stylesheet("log"));
        setMinSize(0, 0);
        area.setAccessibleText("Text; the arrow keys scroll");
        area.setEditable(false);
        Focus.letTabLeave(area);
        area.setUndoManager(UndoUtils.noOpUndoManager());
        area.setOnMouseClicked(click -> {
            if (click.isStillSincePress() && area.getSelectedText().isEmpty() && !shown.isEmpty()) {
                model.pick(shown.get(area.getCurrentParagraph()).offset());
            }
        });
        addEventFilter(KeyEvent.KEY_PRESSED, this::pressed);
        scrolling = new RowScrolling(this, model::scrollBy, model::scrollTo);
        gutter.setMinHeight(0);
        setLeft(gutter);
        setCenter(new VirtualizedScrollPane<>(area, ScrollBarPolicy.AS_NEEDED, ScrollBarPolicy.NEVER));
        setRight(scrolling.bar());
        heightProperty().subscribe(_ -> model.setCapacity((int) ((getHeight() - BAR_HEIGHT) / ROW_HEIGHT)));
        model.page().subscribe(this::show);
        model.query().subscribe((_, _) -> {
            shown = List.of();
            show(model.page().get());
        });
    }

    private void show(Page page) {
        scrolling.show(
                page.start(),
                page.end() - page.start(),
                page.size(),
                page.rows().size());
        List<Row> rows = page.rows();
        if (!sameText(shown, rows)) {
            double scrolledRight = area.getEstimatedScrollX();
            replaceText(rows);
            area.showParagraphAtTop(0);
            area.scrollXToPixel(scrolledRight);
        }
        shown = rows;
        for (int i = 0; i < rows.size(); i++) {
            boolean marked = rows.get(i).marked();
            if (marked == area.getParagraph(i).getParagraphStyle().isEmpty()) {
                area.setParagraphStyle(i, marked ? List.of("marked-line") : List.of());
            }
        }
        showNumbers();
    }

    /** Building a paragraph's nodes is what costs, so a small scroll keeps the rows that stay in view. */
    private void replaceText(List<Row> rows) {
        int size = rows.size();
        for (int step = 1; step < size && size == shown.size(); step++) {
            if (sameText(shown.subList(step, size), rows.subList(0, size - step))) {
                area.deleteText(0, 0, step, 0);
                area.append(withLineEnd(List.of(), rows.subList(size - step, size)));
                return;
            }
            if (sameText(shown.subList(0, size - step), rows.subList(step, size))) {
                int last = size - step - 1;
                area.deleteText(area.getAbsolutePosition(last, area.getParagraphLength(last)), area.getLength());
                area.insert(0, withLineEnd(rows.subList(0, step), List.of()));
                return;
            }
        }
        area.replace(document(rows));
    }

    private static boolean sameText(List<Row> one, List<Row> other) {
        return one.size() == other.size()
                && IntStream.range(0, one.size())
                        .allMatch(i -> one.get(i).text().equals(other.get(i).text()));
    }

    private StyledDocument<Collection<String>, String, Collection<String>> withLineEnd(
            List<Row> before, List<Row> after) {
        return document(
                Stream.of(before, List.of(BLANK), after).flatMap(List::stream).toList());
    }

    private StyledDocument<Collection<String>, String, Collection<String>> document(List<Row> rows) {
        String query = model.query().get();
        Highlighter matches =
                new Highlighter(Pattern.compile("(?<match>" + Pattern.quote(query) + ")", Pattern.CASE_INSENSITIVE));
        ReadOnlyStyledDocumentBuilder<Collection<String>, String, Collection<String>> document =
                new ReadOnlyStyledDocumentBuilder<>(area.getSegOps(), List.of());
        for (Row row : rows.isEmpty() ? List.of(BLANK) : rows) {
            StyleSpans<Collection<String>> spans = RUNTIME_LINES.spansOf(row.text());
            document.addParagraph(
                    row.text(), query.isEmpty() ? spans : spans.overlay(matches.spansOf(row.text()), LogText::both));
        }
        return document.build();
    }

    private static Collection<String> both(Collection<String> first, Collection<String> second) {
        return Stream.concat(first.stream(), second.stream()).collect(Collectors.toList());
    }

    private void showNumbers() {
        ObservableList<Node> numbers = gutter.getChildren();
        numbers.remove(Math.min(shown.size(), numbers.size()), numbers.size());
        int digits = Math.max(
                4, shown.stream().mapToInt(row -> row.number().length()).max().orElse(0));
        gutter.setPrefWidth((digits + 2) * DIGIT_WIDTH);
        for (int i = 0; i < shown.size(); i++) {
            if (i == numbers.size()) {
                Text number = new Text(DIGIT_WIDTH, i * ROW_HEIGHT, "");
                number.setTextOrigin(VPos.TOP);
                number.setManaged(false);
                numbers.add(number);
            }
            String number = shown.get(i).number();
            ((Text) numbers.get(i)).setText(" ".repeat(digits - number.length()) + number);
        }
    }

    private void pressed(KeyEvent key) {
        switch (key.getCode()) {
            case UP -> model.scrollBy(-1);
            case DOWN -> model.scrollBy(1);
            case PAGE_UP -> model.scrollBy(-model.capacity());
            case PAGE_DOWN -> model.scrollBy(model.capacity());
            case HOME -> model.scrollTo(0);
            case END -> model.scrollTo(Long.MAX_VALUE);
            default -> {
                return;
            }
        }
        key.consume();
    }
}
