package org.offscope.app.ui.source;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import org.fxmisc.richtext.Caret.CaretVisibility;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.model.ReadOnlyStyledDocumentBuilder;
import org.fxmisc.richtext.util.UndoUtils;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Focus;
import org.offscope.app.ui.common.Highlighter;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.live.BreakpointDot;
import org.offscope.app.ui.live.Breakpoints;
import org.offscope.trace.Units;
import org.offscope.trace.source.SourceFile;

/** Highlighted source, with a breakpoint and a launch count in the gutter of each target directive. */
final class SourceText extends CodeArea {
    private static final int LONGEST_LINE = 2_000;
    private static final int LINES_ABOVE_MARK = 6;
    private static final Highlighter C_AND_FORTRAN = new Highlighter(Pattern.compile("""
            (?<directive>^\\s*(?:#\\s*pragma\\s+omp|(?i:!\\$omp))\\b.*)\
            |(?<comment>//.*|/\\*.*?(?:\\*/|$)|^\\s*\\*(?: .*|/|)$|^\\s*!(?: .*|)$)\
            |(?<string>"[^"]*")\
            |(?<keyword>^\\s*#\\s*\\w+|\\b(?:auto|bool|break|call|case|char|class|const|continue|do|double|else|end|float|for\
            |if|int|integer|long|module|namespace|real|return|sizeof|static|struct|subroutine|switch|template|then\
            |typedef|typename|unsigned|void|while)\\b)"""));

    private final SourceViewModel model;
    private final Breakpoints breakpoints;
    private int markedLine;

    SourceText(SourceViewModel model, Breakpoints breakpoints) {
        this.model = model;
        this.breakpoints = breakpoints;
        setId("source-text");
        setAccessibleText("Source; Enter selects the line's kernel");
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
        model.file().subscribe(this::show);
        model.line().subscribe((_, _) -> mark());
        model.launches().subscribe(_ -> setParagraphGraphicFactory(index -> gutter(index + 1)));
    }

    private void show(Optional<SourceFile> file) {
        ReadOnlyStyledDocumentBuilder<Collection<String>, String, Collection<String>> document =
                new ReadOnlyStyledDocumentBuilder<>(getSegOps(), List.of());
        for (String whole :
                file.map(SourceFile::lines).filter(lines -> !lines.isEmpty()).orElse(List.of(""))) {
            String line = whole.length() <= LONGEST_LINE ? whole : whole.substring(0, LONGEST_LINE) + "…";
            document.addParagraph(line, C_AND_FORTRAN.spansOf(line));
        }
        markedLine = 0;
        replace(document.build());
        moveTo(0);
        showParagraphAtTop(0);
        mark();
    }

    private void mark() {
        if (markedLine > 0) {
            clearParagraphStyle(markedLine - 1);
        }
        markedLine = model.line().get() <= getParagraphs().size() ? model.line().get() : 0;
        if (markedLine > 0) {
            setParagraphStyle(markedLine - 1, List.of("marked-line"));
            if (getCurrentParagraph() != markedLine - 1) {
                showParagraphAtTop(Math.max(0, markedLine - LINES_ABOVE_MARK));
            }
        }
    }

    private Node gutter(int line) {
        long launches = model.launches().get().getOrDefault(line, 0L);
        int countWidth = model.launches().get().values().stream()
                .mapToInt(count -> Units.count(count).length() + 1)
                .max()
                .orElse(1);
        Label count = Controls.label(
                ("%" + countWidth + "s").formatted(launches > 0 ? Units.count(launches) + "×" : ""), "launches");
        Label number = new Label(("%" + Integer.toString(getParagraphs().size()).length() + "d").formatted(line));
        boolean launchesKernel = launches > 0
                || model.file()
                        .get()
                        .filter(file -> file.startsTargetRegion(line))
                        .isPresent();
        Node dot = launchesKernel ? new BreakpointDot(breakpoints, model.kernelAt(line)) : BreakpointDot.gap();
        dot.setId("breakpoint-line-" + line);
        if (launches > 0) {
            Hover.explained(count, Units.count(launches, "launch", "launches") + " from this line.");
        }
        return Controls.styled(new HBox(dot, count, number), "gutter", "row");
    }
}
