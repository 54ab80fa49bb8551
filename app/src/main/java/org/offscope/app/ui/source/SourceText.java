package org.offscope.app.ui.source;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import org.fxmisc.richtext.Caret.CaretVisibility;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.event.MouseOverTextEvent;
import org.fxmisc.richtext.model.ReadOnlyStyledDocumentBuilder;
import org.fxmisc.richtext.model.StyleSpans;
import org.fxmisc.richtext.model.StyleSpansBuilder;
import org.fxmisc.richtext.util.UndoUtils;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Focus;
import org.offscope.app.ui.common.Frames;
import org.offscope.app.ui.common.Highlighter;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.live.BreakpointDot;
import org.offscope.app.ui.live.Breakpoints;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.source.SourceFile;

/** Highlighted source, with breakpoints and launch counts in its gutter, and values and findings beside its lines. */
final class SourceText extends CodeArea {
    private static final int LONGEST_LINE = 2_000;
    private static final int LINES_ABOVE_MARK = 8;
    private static final Duration HOVER_DELAY = Duration.ofMillis(350);
    private static final Pattern FORTRAN_FILE = Pattern.compile("(?i).*\\.f(or|pp|\\d\\d)?");

    /** A name with the members that lead to it, and the subscripts that follow it. */
    private static final Pattern EXPRESSION =
            Pattern.compile("[A-Za-z_]\\w*(?:\\[[^\\[\\]=]*]|(?:\\.|->|%)[A-Za-z_]\\w*)*");

    private static final Highlighter C = new Highlighter(Pattern.compile("""
   (?<directive>^\\s*#\\s*pragma\\s+omp\\b.*)|(?<comment>//.*|/\\*.*?(?:\\*/|$)|^\\s*\\*(?: .*|/|)$)|(?<string>"[^"]*")\
   |(?<keyword>^\\s*#\\s*\\w+|\\b(?:auto|bool|break|case|char|class|const|constexpr|continue|default|delete|do|double|else|enum|float|for|if\
   |inline|int|long|namespace|new|private|public|return|short|size_t|sizeof|static|struct|switch|template|this|typedef|typename|unsigned|using\
   |void|while)\\b)|(?<number>\\b\\d[\\w.]*)"""));

    private static final Highlighter FORTRAN = new Highlighter(Pattern.compile("""
   (?i)(?<directive>^(?:\\s*!|[c*])\\$omp\\b.*)|(?<comment>!.*)|(?<string>"[^"]*"|'[^']*')\
   |(?<keyword>\\b(?:allocatable|allocate|call|character|complex|contains|deallocate|dimension|do|else|end|enddo|endif|function|if|implicit\
   |integer|intent|logical|module|none|parameter|pointer|print|program|real|return|subroutine|then|type|use|while)\\b)|(?<number>\\b\\d[\\w.]*)"""));

    private final SourceViewModel model;
    private final Breakpoints breakpoints;
    private final Tooltip hover = Hover.tooltip("");
    private Highlighter highlighter = C;
    private List<String> lines = List.of("");
    private LineNotes notes = LineNotes.NONE;
    private List<Integer> marked = List.of();
    private int pointedAt = -1;

    SourceText(SourceViewModel model, Breakpoints breakpoints, BiConsumer<String, Consumer<String>> evaluate) {
        this.model = model;
        this.breakpoints = breakpoints;
        setId("source-text");
        setAccessibleText("Source; F9 sets a breakpoint, and Enter selects the line's kernel");
        getStyleClass().add(Focus.MAIN);
        setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER) {
                model.pickLine(getCurrentParagraph() + 1);
            }
        });
        focusedProperty().subscribe(on -> setShowCaret(on ? CaretVisibility.ON : CaretVisibility.OFF));
        setEditable(false);
        Focus.letTabLeave(this);
        setUndoManager(UndoUtils.noOpUndoManager());
        setOnMouseClicked(click -> {
            if (click.isStillSincePress()) {
                model.pickLine(getCurrentParagraph() + 1);
            }
        });
        currentParagraphProperty()
                .addListener((_, _, index) -> breakpoints.atCaret().set(model.kernelAt(index + 1)));
        setMouseOverTextDelay(HOVER_DELAY);
        addEventHandler(MouseOverTextEvent.MOUSE_OVER_TEXT_BEGIN, over -> explain(over, evaluate));
        addEventHandler(MouseOverTextEvent.MOUSE_OVER_TEXT_END, _ -> {
            pointedAt = -1;
            hover.hide();
        });
        model.file().subscribe(this::show);
        model.notes().subscribe((_, _) -> {
            annotate();
            mark();
        });
        model.line().subscribe((_, _) -> {
            mark();
            reveal();
        });
        model.stopLine().subscribe((_, _) -> mark());
        model.launches().subscribe(_ -> setParagraphGraphicFactory(index -> gutter(index + 1)));
    }

    private void show(Optional<SourceFile> file) {
        highlighter = file.filter(found ->
                                FORTRAN_FILE.matcher(found.path().toString()).matches())
                        .isPresent()
                ? FORTRAN
                : C;
        lines = file.map(SourceFile::lines).filter(all -> !all.isEmpty()).orElse(List.of("")).stream()
                .map(whole -> whole.length() <= LONGEST_LINE ? whole : whole.substring(0, LONGEST_LINE) + "…")
                .toList();
        ReadOnlyStyledDocumentBuilder<Collection<String>, String, Collection<String>> document =
                new ReadOnlyStyledDocumentBuilder<>(getSegOps(), List.of());
        lines.forEach(line -> document.addParagraph(line, highlighter.spansOf(line)));
        marked = List.of();
        notes = LineNotes.NONE;
        replace(document.build());
        moveTo(0);
        showParagraphAtTop(0);
        annotate();
        mark();
        reveal();
    }

    private void annotate() {
        LineNotes before = notes;
        notes = model.notes().get();
        int caret = getCurrentParagraph();
        Stream.concat(before.lines(), notes.lines())
                .distinct()
                .filter(line -> line >= 1 && line <= lines.size())
                .forEach(this::rewrite);
        moveTo(caret, 0);
    }

    private void rewrite(int line) {
        String code = lines.get(line - 1);
        List<Finding> findings = notes.findings().getOrDefault(line, List.of());
        String values =
                notes.values().containsKey(line) ? "   " + notes.values().get(line) : "";
        String found = findings.isEmpty()
                ? ""
                : "   " + findings.getFirst().rule().title()
                        + Optional.ofNullable(findings.getFirst().variable())
                                .map(name -> ": " + name)
                                .orElse("");
        String severity =
                findings.isEmpty() ? "" : findings.getFirst().severity().id();
        int indent = code.length() - code.stripLeading().length();
        StyleSpans<Collection<String>> extra = new StyleSpansBuilder<Collection<String>>()
                .add(List.of(), indent)
                .add(findings.isEmpty() ? List.of() : List.of("under-" + severity), code.length() - indent)
                .create();
        replaceText(line - 1, 0, line - 1, getParagraphLength(line - 1), code + values + found);
        setStyleSpans(
                line - 1,
                0,
                highlighter
                        .spansOf(code)
                        .overlay(
                                extra,
                                (own, added) -> Stream.concat(own.stream(), added.stream())
                                        .toList())
                        .append(List.of("value"), values.length())
                        .append(List.of("note-" + severity), found.length()));
    }

    private void mark() {
        marked.forEach(line -> clearParagraphStyle(line - 1));
        marked = Stream.of(model.line().get(), model.stopLine().get())
                .filter(line -> line > 0 && line <= lines.size())
                .toList();
        marked.forEach(line ->
                setParagraphStyle(line - 1, List.of(line == model.stopLine().get() ? "stop-line" : "marked-line")));
        setParagraphGraphicFactory(index -> gutter(index + 1));
    }

    /** It scrolls only for a line that is out of sight, so that steps do not move the text. */
    private void reveal() {
        int line = model.line().get();
        if (line > 0 && line <= lines.size()) {
            moveTo(line - 1, 0);
            breakpoints.atCaret().set(model.kernelAt(line));
            Frames.afterNext(() -> {
                if (line == model.line().get()
                        && line <= lines.size()
                        && allParToVisibleParIndex(Math.min(line, lines.size() - 1))
                                .filter(row -> row > 1)
                                .isEmpty()) {
                    showParagraphAtTop(Math.max(0, line - LINES_ABOVE_MARK));
                }
            });
        }
    }

    /** Over a note the findings are told, and over code, the value of the expression up to there. */
    private void explain(MouseOverTextEvent over, BiConsumer<String, Consumer<String>> evaluate) {
        int index = over.getCharacterIndex();
        Position at = offsetToPosition(index, Bias.Forward);
        String code = lines.get(at.getMajor());
        Consumer<String> tell = text -> {
            if (pointedAt == index && !text.isEmpty() && getScene() != null) {
                hover.setText(text);
                hover.show(
                        this,
                        over.getScreenPosition().getX(),
                        over.getScreenPosition().getY() + 14);
            }
        };
        pointedAt = index;
        tell.accept(notes.findings().getOrDefault(at.getMajor() + 1, List.of()).stream()
                .map(finding -> finding.message() + "\n\n" + finding.fix())
                .collect(Collectors.joining("\n\n")));
        expressionAt(code, at.getMinor()).ifPresent(text -> evaluate.accept(text, tell));
    }

    /** Within a subscript it is the name there, and on the bracket the whole element. */
    static Optional<String> expressionAt(String code, int column) {
        Matcher found = EXPRESSION.matcher(code);
        while (found.find() && found.start() <= column) {
            if (column < found.end()) {
                int open = code.lastIndexOf('[', column);
                if (open >= found.start() && open < column && code.indexOf(']', open) > column) {
                    return expressionAt(code.substring(open + 1, code.indexOf(']', open)), column - open - 1);
                }
                Matcher member = Pattern.compile("\\.|->|%").matcher(code).region(column, found.end());
                return Optional.of(code.substring(
                        found.start(),
                        member.find()
                                        && member.start() > column
                                        && code.lastIndexOf('[', member.start())
                                                <= code.lastIndexOf(']', member.start())
                                ? member.start()
                                : found.end()));
            }
        }
        return Optional.empty();
    }

    private Node gutter(int line) {
        long launches = model.launches().get().getOrDefault(line, 0L);
        int countWidth = model.launches().get().values().stream()
                .mapToInt(count -> Units.count(count).length() + 1)
                .max()
                .orElse(1);
        Label count = Controls.label(
                ("%" + countWidth + "s").formatted(launches > 0 ? Units.count(launches) + "×" : ""), "launches");
        Label number = new Label(("%" + Integer.toString(lines.size()).length() + "d%s")
                .formatted(line, line == model.stopLine().get() ? ">" : " "));
        boolean launchesKernel = launches > 0
                || model.file()
                        .get()
                        .filter(file -> file.startsTargetRegion(line))
                        .isPresent();
        Node dot = Controls.styled(
                new BreakpointDot(breakpoints, model.kernelAt(line)), launchesKernel ? "at-kernel" : "at-line");
        dot.setId("breakpoint-line-" + line);
        if (launches > 0) {
            Hover.explained(count, Units.count(launches, "launch", "launches") + " from this line.");
        }
        return Controls.styled(new HBox(dot, count, number), "gutter", "row");
    }
}
