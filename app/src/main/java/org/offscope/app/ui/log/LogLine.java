package org.offscope.app.ui.log;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import javafx.geometry.Point2D;
import javafx.scene.shape.Path;
import javafx.scene.shape.PathElement;
import javafx.scene.text.Font;
import javafx.scene.text.Text;
import javafx.scene.text.TextFlow;
import org.fxmisc.richtext.model.StyleSpan;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Highlighter;

/** One row of a log in colour, over the marks of a search and a selection. It is used again for other rows. */
final class LogLine extends TextFlow {
    static final double HEIGHT = 16;
    private static final Font FONT = Font.font("Monospaced", 12);
    private static final String MARKED = "marked-line";
    private static final Highlighter RUNTIME_LINES = new Highlighter(Pattern.compile("""
            (?<bad>(?i:\\berror\\b|Assertion|Memory access fault|libgomp:).*)\
            |(?<launch>Launching kernel|Entering OpenMP kernel|Going to dispatch kernel|Execute kernel)\
            |(?<to>Copying data from host to device)\
            |(?<from>Copying data from device to host)\
            |(?<quiet>^.{0,80}(?:info:|-->|debug:)|^ *\\S+:\\d+: Thread \\d+ Entering|⟨[\\d,]+ blanks⟩)\
            |(?<function>__kmpc_\\w+|<OpenMP Outlined Function>)"""));

    private final Path matches = Controls.styled(new Path(), "match");
    private final Path selection = Controls.styled(new Path(), "selection");
    private final List<Text> spans = new ArrayList<>();
    private String text = "";

    LogLine() {
        setManaged(false);
        setMouseTransparent(true); // A drag must outlast the row in which it began.
        matches.setManaged(false);
        selection.setManaged(false);
        getChildren().addAll(matches, selection);
    }

    String text() {
        return text;
    }

    void show(String newText, boolean marked) {
        if (marked != getStyleClass().contains(MARKED)) {
            getStyleClass().setAll(marked ? List.of(MARKED) : List.of());
        }
        if (newText.equals(text)) {
            return;
        }
        text = newText;
        int used = 0;
        int at = 0;
        for (StyleSpan<Collection<String>> span : RUNTIME_LINES.spansOf(text)) {
            if (used == spans.size()) {
                spans.add(new Text());
                spans.getLast().setFont(FONT); // It may be measured before it is styled.
                getChildren().add(spans.getLast());
            }
            Text node = spans.get(used++);
            node.setText(text.substring(at, at + span.getLength()));
            List<String> style = List.copyOf(span.getStyle());
            if (!node.getStyleClass().equals(style)) {
                node.getStyleClass().setAll(style);
            }
            at += span.getLength();
        }
        spans.subList(used, spans.size()).forEach(spare -> spare.setText(""));
    }

    /** Marks each occurrence of {@code query}, and the characters {@code [from, to)}. Call it once it has its size. */
    void mark(String query, int from, int to) {
        List<PathElement> found = new ArrayList<>();
        for (int at = 0; !query.isEmpty() && at + query.length() <= text.length(); at++) {
            if (text.regionMatches(true, at, query, 0, query.length())) {
                found.addAll(List.of(getRangeShape(at, at + query.length(), false)));
                at += query.length() - 1;
            }
        }
        matches.getElements().setAll(found);
        selection.getElements().setAll(from < to ? List.of(getRangeShape(from, to, false)) : List.of());
    }

    /** The gap between characters that is nearest to {@code x}. */
    int gapAt(double x) {
        return Math.min(text.length(), getHitInfo(new Point2D(x, HEIGHT / 2)).getInsertionIndex());
    }
}
