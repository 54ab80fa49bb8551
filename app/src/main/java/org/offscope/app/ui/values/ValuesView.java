package org.offscope.app.ui.values;

import java.util.List;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Choices;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.values.ValuesViewModel.Contents;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.Mapping;
import org.offscope.live.Mapping.Side;
import org.offscope.live.ValueType;
import org.offscope.trace.Units;

/** The Values tab: one mapped buffer or global of a held launch, on the host and on the device. */
public final class ValuesView extends BorderPane {

    static final EmptyState NOT_HELD = new EmptyState(
            "No launch is held",
            "Arguments and memory can be read from a running program or a replay. "
                    + "Start one, then set a breakpoint or press Next (F10).");
    private static final EmptyState NOTHING_MAPPED = new EmptyState(
            "Nothing is mapped", "Scalars are passed by value and have no device copy; the Arguments tab shows them.");

    private enum Form {
        VALUES("Values"),
        HEX("Hex"),
        PLOT("Plot"),
        HEAT_MAP("Heat map");

        private final String title;

        Form(String title) {
            this.title = title;
        }
    }

    private final ValuesViewModel model;
    private final ObjectProperty<Form> form = new SimpleObjectProperty<>(Form.VALUES);
    private final ObjectProperty<Integer> rowLength = new SimpleObjectProperty<>(0);
    private final BorderPane content = new BorderPane();
    private final Label hint = Controls.label("", "muted");
    private @Nullable Form formShown;

    public ValuesView(Workspace workspace, Debugger debugger) {
        model = new ValuesViewModel(workspace, debugger);
        getStylesheets().add(Theme.stylesheet("values"));
        Label totals = Controls.label("");
        hint.setId("value-hint");
        totals.setId("value-totals");
        totals.setMinWidth(Region.USE_PREF_SIZE);
        totals.textProperty().bind(model.contents().map(Contents::page).map(ValuesView::totals));
        Label caution = Controls.paragraph("", "panel", "caution");
        caution.setMaxWidth(Double.MAX_VALUE);
        caution.textProperty().bind(model.contents().map(Contents::caution));
        content.setTop(new VBox(bar(), Controls.onlyWhen(caution.textProperty().isNotEmpty(), caution)));
        content.setBottom(Controls.bar(totals, Controls.spacer(), hint));
        content.disableProperty().bind(debugger.running());
        model.contents().subscribe(_ -> show());
        form.subscribe((_, _) -> show());
        setCenter(EmptyState.or(
                Bindings.createObjectBinding(() -> emptiness(debugger), debugger.state(), model.contents()), content));
    }

    private @Nullable EmptyState emptiness(Debugger debugger) {
        if (model.contents().get().page() != null) {
            return null;
        }
        return debugger.holdsLaunch() ? NOTHING_MAPPED : NOT_HELD;
    }

    private Node bar() {
        Choices<Mapping> buffers = new Choices<>(
                model.contents().map(Contents::mappings),
                model.contents().map(Contents::page).map(ValuePage::mapping),
                mapping -> mapping.label() + (mapping.global() ? ", global, " : ", ") + Units.bytes(mapping.bytes()),
                model::choose);
        buffers.setId("value-buffer");
        buffers.setAccessibleText("Buffer");
        buffers.setPrefWidth(220);
        Choices<ValueType> types = new Choices<>(
                new SimpleObjectProperty<>(List.of(ValueType.values())),
                model.contents().map(Contents::page).map(ValuePage::type),
                ValueType::id,
                model::chooseType);
        types.setAccessibleText("Type");
        types.setId("value-type");
        Hover.explained(types, "How to read the bytes. The runtime is not told a buffer's type.");
        Choices<Form> forms = new Choices<>(
                new SimpleObjectProperty<>(List.of(Form.values())), form, choice -> choice.title, form::set);
        forms.setId("value-form");
        forms.setAccessibleText("Show as");
        Button next = Controls.button("Next difference", Feather.CHEVRON_DOWN, () -> {
            if (content.getCenter() instanceof ValueTable table) {
                table.nextDifference();
            }
        });
        next.setId("next-difference");
        ObservableValue<Boolean> paged = model.contents()
                .map(Contents::page)
                .map(page -> page.mapping().bytes() / page.type().bytes() > ValuesViewModel.PAGE_ELEMENTS)
                .orElse(false);
        return Controls.bar(
                buffers,
                types,
                Controls.onlyWhen(
                        model.contents().map(Contents::typeGuessed),
                        Hover.explained(
                                Controls.label("inferred", "muted"),
                                "The type is a guess from the bytes; choose another if it is wrong.")),
                forms,
                Controls.onlyWhen(paged, firstIndexField()),
                Controls.onlyWhen(
                        form.isEqualTo(Form.HEAT_MAP),
                        numberField("Row length", length -> rowLength.set(Math.clamp(length, 0, Integer.MAX_VALUE)))),
                Controls.spacer(),
                Controls.onlyWhen(form.map(choice -> choice == Form.VALUES || choice == Form.HEX), next));
    }

    private TextField firstIndexField() {
        TextField field = numberField("From index", model.first()::set);
        // Another buffer is read from its start.
        model.first().subscribe((_, first) -> {
            if (first.longValue() == 0 && !field.getText().matches("0*")) {
                field.clear();
            }
        });
        return field;
    }

    private static TextField numberField(String name, Consumer<Long> onNumber) {
        TextField field = Hover.explained(new TextField(), name);
        field.setPromptText(name);
        field.setAccessibleText(name);
        field.setPrefWidth(110);
        Controls.restrict(field, "\\d{0,15}");
        field.textProperty().subscribe((_, digits) -> onNumber.accept(digits.isEmpty() ? 0 : Long.parseLong(digits)));
        return field;
    }

    private void show() {
        ValuePage page = model.contents().get().page();
        if (page == null) {
            return;
        }
        if (formShown != form.get()) {
            formShown = form.get();
            content.setCenter(
                    switch (form.get()) {
                        case VALUES, HEX -> new ValueTable(model, page, form.get() == Form.HEX);
                        case PLOT -> new Plot(page);
                        case HEAT_MAP -> new HeatMap(page, rowLength);
                    });
        }
        if (content.getCenter() instanceof SampleChart chart) {
            chart.show(page);
            hint.textProperty().bind(chart.pointedAt());
        } else if (content.getCenter() instanceof ValueTable table) {
            table.show(page);
            hint.textProperty()
                    .bind(form.map(shown -> shown == Form.VALUES ? "Double-click a value to change it." : ""));
        }
    }

    private static String totals(ValuePage page) {
        long all = page.mapping().bytes() / page.type().bytes();
        String range = page.size() == all
                ? Units.count(all, "value", "values")
                : "Values " + Units.count(page.first()) + " to " + Units.count(page.first() + page.size() - 1) + " of "
                        + Units.count(all);
        String differing =
                page.has(Side.HOST) ? Units.count(page.differing().cardinality(), "differs", "differ") + ", " : "";
        return range + ": " + differing + Units.count(page.notNumbers().cardinality(), "NaN", "NaNs");
    }
}
