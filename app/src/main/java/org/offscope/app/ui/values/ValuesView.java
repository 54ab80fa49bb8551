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
import javafx.scene.layout.HBox;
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
import org.offscope.app.ui.live.ShownLaunch;
import org.offscope.app.ui.stepping.Histories;
import org.offscope.app.ui.values.ValuesViewModel.Contents;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.Mapping;
import org.offscope.live.Mapping.Side;
import org.offscope.live.ValueType;
import org.offscope.trace.Units;

/** One mapped buffer or global at the shown launch: beside the host's copy at a hold, and before and after a saved launch. */
public final class ValuesView extends BorderPane {

    private static final EmptyState NOT_HELD = new EmptyState(
            "There are no values to read",
            "Hold a program at a launch (F10), or open a recording made with --device virtual.");
    private static final EmptyState NOTHING_MAPPED = new EmptyState(
            "Nothing is mapped", "Scalars are passed by value and have no device copy; the Kernel tab shows them.");

    /** A longer array is drawn, until the user chooses otherwise. */
    private static final int MOST_IN_A_TABLE = 16;

    private enum Form {
        VALUES("Table"),
        HEX("Hex"),
        PLOT("Plot"),
        HEAT_MAP("Picture");

        private final String title;

        Form(String title) {
            this.title = title;
        }
    }

    private final ValuesViewModel model;
    private final ObjectProperty<Form> form = new SimpleObjectProperty<>(Form.VALUES);
    private final ObjectProperty<Integer> rowLength = new SimpleObjectProperty<>(0);
    /** Null until the user chooses one. */
    private @Nullable Form formChosen;

    private final BorderPane content = new BorderPane();
    private final Label hint = Controls.label("", "muted");
    private @Nullable Form formShown;

    public ValuesView(Workspace workspace, Debugger debugger, ShownLaunch launch, Histories histories) {
        model = new ValuesViewModel(workspace, debugger, launch, histories);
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
        setBottom(new LaunchSlider(workspace, launch));
        content.disableProperty().bind(debugger.running());
        model.contents().subscribe(_ -> show());
        form.subscribe((_, _) -> show());
        setCenter(EmptyState.or(
                Bindings.createObjectBinding(
                        () -> emptiness(debugger.holdsLaunch()
                                || !workspace.recording().savedLaunches().isEmpty()),
                        debugger.state(),
                        model.contents()),
                content));
    }

    private @Nullable EmptyState emptiness(boolean hasValues) {
        if (model.contents().get().page() != null) {
            return null;
        }
        return hasValues ? NOTHING_MAPPED : NOT_HELD;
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
                model.contents()
                        .map(Contents::page)
                        .map(page -> page.layout().leaves().size() == 1
                                ? page.layout().typeOf(0)
                                : null),
                ValueType::id,
                model::chooseType);
        types.setAccessibleText("Type");
        types.setId("value-type");
        types.setPromptText("struct");
        Hover.explained(types, "How to read the bytes. With -g, the type is the program's own.");
        Choices<Form> forms = new Choices<>(
                new SimpleObjectProperty<>(List.of(Form.values())), form, choice -> choice.title, choice -> {
                    formChosen = choice;
                    form.set(choice);
                });
        forms.setId("value-form");
        forms.setAccessibleText("Show as");
        Button next = Controls.button("Next difference", Feather.CHEVRON_DOWN, () -> {
            if (content.getCenter() instanceof ValueTable table) {
                table.nextDifference();
            }
        });
        next.setId("next-difference");
        Button history = Hover.explained(
                Controls.button("History", Feather.CLOCK, () -> {
                    if (content.getCenter() instanceof ValueTable table) {
                        table.askForHistory();
                    }
                }),
                "List every write to the selected element (Enter).");
        ObservableValue<Boolean> paged = model.contents()
                .map(Contents::page)
                .map(page -> page.layout().count() > page.size())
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
                Controls.onlyWhen(
                        form.map(choice -> choice == Form.VALUES || choice == Form.HEX), new HBox(6, history, next)));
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
        form.set(
                formChosen != null
                        ? formChosen
                        : page.layout().leaves().size() > 1 || page.size() <= MOST_IN_A_TABLE
                                ? Form.VALUES
                                : page.layout().columns() > 0 ? Form.HEAT_MAP : Form.PLOT);
        if (formShown != form.get()) {
            formShown = form.get();
            content.setCenter(
                    switch (form.get()) {
                        case VALUES, HEX -> new ValueTable(model, page, form.get() == Form.HEX);
                        case PLOT -> new Plot(page, model::askForHistory);
                        case HEAT_MAP -> new HeatMap(page, rowLength, model::askForHistory);
                    });
        }
        if (content.getCenter() instanceof SampleChart chart) {
            chart.show(page);
            hint.textProperty()
                    .bind(chart.pointedAt().map(text -> text.isEmpty() ? "Click an element for its history." : text));
        } else if (content.getCenter() instanceof ValueTable table) {
            table.show(page);
            hint.textProperty()
                    .bind(form.map(shown ->
                            shown == Form.VALUES && !page.isSaved() ? "Double-click a value to change it." : ""));
        }
    }

    private static String totals(ValuePage page) {
        long all = page.layout().count();
        String range = page.size() == all
                ? Units.count(all, "value", "values")
                : "Values " + Units.count(page.first()) + " to " + Units.count(page.first() + page.size() - 1) + " of "
                        + Units.count(all);
        String differing = page.has(Side.HOST)
                ? Units.count(
                                page.differing().cardinality(),
                                page.isSaved() ? "changed" : "differs",
                                page.isSaved() ? "changed" : "differ")
                        + ", "
                : "";
        return range + ": " + differing + Units.count(page.notNumbers().cardinality(), "NaN", "NaNs");
    }
}
