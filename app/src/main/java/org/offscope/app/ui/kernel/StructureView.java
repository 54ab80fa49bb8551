package org.offscope.app.ui.kernel;

import java.util.HexFormat;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Theme;
import org.offscope.image.Field;
import org.offscope.image.Structure;

/** A runtime structure as bytes and as fields. Picking a field lights its bytes, and picking a byte its field. */
public final class StructureView extends VBox {
    private static final int ROW_BYTES = 16;
    private static final List<Integer> WIDTHS = List.of(34, 190, 130);

    /** A value longer than this goes in front of the meaning, where it can wrap. */
    private static final int SHORT_VALUE = 17;

    public StructureView(Structure structure) {
        super(5);
        getStyleClass().add("structure");
        getStylesheets().add(Theme.stylesheet("kernel"));
        Rows<Field> fields = new Rows<>(structure.title(), structure.fields(), WIDTHS, StructureView::cells);
        Label title = Controls.label(structure.title(), "strong");
        title.setMinWidth(USE_PREF_SIZE);
        Label facts = Controls.label(structure.describe(), "muted", "small-text");
        if (structure.symbol() != null) {
            Hover.explained(facts, structure.symbol());
        }
        Label readout = Controls.paragraph("", "muted", "small-text", "hex-readout");
        fields.picked().subscribe(field -> readout.setText(explain(structure, field)));
        HBox top = Controls.styled(new HBox(title, facts), "row");
        getChildren().addAll(top, new HBox(12, hex(structure, fields.picked()), readout), fields);
    }

    private static List<String> cells(Field field) {
        String value = field.display();
        boolean fits = value.length() <= SHORT_VALUE;
        return List.of(
                "+" + field.offset(),
                field.name(),
                fits ? value : "→",
                fits ? field.meaning() : value + "\n" + field.meaning());
    }

    private static String explain(Structure structure, @Nullable Field field) {
        if (!structure.isKnown()) {
            return "No known release writes this size, so the bytes are shown and not interpreted.";
        } else if (field == null) {
            return structure.fields().size() > 1 ? "Pick a field to see its bytes." : "";
        }
        String bytes = field.size() == 1
                ? "byte " + field.offset()
                : "bytes " + field.offset() + " to " + (field.offset() + field.size() - 1);
        boolean relocated = field.isPointer() && field.note() != null;
        return field.name() + ": " + bytes + (relocated ? ". The loader fills in this pointer." : ".");
    }

    private static Node hex(Structure structure, ObjectProperty<@Nullable Field> picked) {
        GridPane grid = Controls.styled(new GridPane(), "hex", Controls.TABLE);
        grid.setMinWidth(USE_PREF_SIZE);
        grid.setMaxHeight(USE_PREF_SIZE);
        byte[] bytes = structure.toArray();
        for (int at = 0; at < bytes.length; at++) {
            if (at % ROW_BYTES == 0) {
                grid.add(Controls.label("+" + at, "hex-offset"), 0, at / ROW_BYTES);
            }
            Label cell = Controls.label(HexFormat.of().toHexDigits(bytes[at]), "hex-byte");
            Field owner = structure.fieldAt(at);
            if (owner != null) {
                cell.setOnMousePressed(_ -> picked.set(owner));
                picked.subscribe(now -> cell.pseudoClassStateChanged(Controls.PICKED, owner.equals(now)));
            } else if (structure.isKnown()) {
                cell.getStyleClass().add("hex-padding");
            }
            grid.add(cell, 1 + at % ROW_BYTES, at / ROW_BYTES);
        }
        return grid;
    }
}
