package org.offscope.app.ui.timeline;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Group;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;
import javafx.scene.text.Text;
import org.offscope.app.shared.UserText;

/** The words on a chart. A word that stays in view keeps its node, since laying text out is what costs. */
final class Captions extends Group {
    private static final String ELLIPSIS = "…";

    private final Font font;
    private final Map<Character, Double> widths = new HashMap<>();
    private final List<Text> spare = new ArrayList<>();
    private final List<Caption> wanted = new ArrayList<>();
    private List<Text> shown = new ArrayList<>();

    private record Caption(String words, double x, double middle, Color colour) {}

    Captions(Font font) {
        this.font = font;
        setManaged(false);
        setMouseTransparent(true);
        setAutoSizeChildren(false);
    }

    /** Asks for words in the next frame, shortened to fit. */
    void add(String words, double x, double middle, double room, Color colour) {
        String fitted = fit(words, room);
        if (!fitted.isEmpty()) {
            wanted.add(new Caption(fitted, Math.rint(x), Math.rint(middle), colour));
        }
    }

    /** Shows what was asked for since the last call, and nothing else. */
    void show() {
        Map<String, Deque<Text>> old = new HashMap<>();
        shown.forEach(text ->
                old.computeIfAbsent(text.getText(), _ -> new ArrayDeque<>()).add(text));
        shown = new ArrayList<>();
        List<Caption> fresh = new ArrayList<>();
        for (Caption caption : wanted) {
            Deque<Text> same = old.get(caption.words());
            if (same == null || same.isEmpty()) {
                fresh.add(caption);
            } else {
                place(same.removeFirst(), caption);
            }
        }
        old.values().forEach(spare::addAll);
        fresh.forEach(caption -> place(spare.isEmpty() ? newText() : spare.removeLast(), caption));
        spare.forEach(text -> text.setVisible(false));
        wanted.clear();
    }

    private void place(Text text, Caption caption) {
        if (!caption.words().equals(text.getText())) {
            text.setText(caption.words());
        }
        text.setFill(caption.colour());
        text.setTranslateX(caption.x());
        text.setTranslateY(caption.middle() + Math.rint(font.getSize() * 0.36));
        text.setVisible(true);
        shown.add(text);
    }

    private Text newText() {
        Text text = new Text();
        // A stylesheet would undo setFont and setFill, but leaves a bound font and a class of its own alone.
        text.fontProperty().bind(new SimpleObjectProperty<>(font));
        text.getStyleClass().clear();
        text.setManaged(false);
        getChildren().add(text);
        return text;
    }

    private String fit(String words, double room) {
        double used = 0;
        int beforeEllipsis = 0;
        for (int i = 0; i < words.length(); i++) {
            used += widthOf(words.charAt(i));
            if (used > room) {
                return beforeEllipsis < 3 ? "" : UserText.printable(words.substring(0, beforeEllipsis)) + ELLIPSIS;
            } else if (used + widthOf(ELLIPSIS.charAt(0)) <= room) {
                beforeEllipsis = i + 1;
            }
        }
        return UserText.printable(words);
    }

    private double widthOf(char letter) {
        return widths.computeIfAbsent(letter, _ -> {
            Text probe = new Text(String.valueOf(letter));
            probe.setFont(font);
            return probe.getLayoutBounds().getWidth();
        });
    }
}
