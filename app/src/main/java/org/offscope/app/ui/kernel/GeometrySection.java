package org.offscope.app.ui.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Circle;
import javafx.scene.shape.Rectangle;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.common.Prose;
import org.offscope.image.LaunchGeometry;
import org.offscope.trace.Units;

/** The launch geometry: where it comes from, the ids of the thread being pointed at, the drawing and its legend. */
final class GeometrySection extends VBox {
    private final GeometryViewModel model;

    GeometrySection(GeometryViewModel model) {
        super(6);
        this.model = model;
        setId("geometry");
        Label source = Prose.note("");
        source.textProperty().bind(model.picture().map(GeometryViewModel.Picture::source));
        CheckBox wide = new CheckBox("64 lanes in a warp (AMD Instinct)");
        wide.selectedProperty().bindBidirectional(model.wideWarps());
        // One line always: a change of height would move the page, and another thread, under the pointer.
        Label role = Controls.label("", "small-text");
        role.setId("thread-role");
        role.textProperty().bind(KernelWidgets.mapPresent(model.place(), GeometrySection::describe));
        FlowPane legend = new FlowPane(12, 2);
        ObservableValue<@Nullable LaunchGeometry> geometry = model.picture().map(GeometryViewModel.Picture::geometry);
        geometry.subscribe(now -> legend.getChildren().setAll(now == null ? List.of() : keys(now)));
        GridDrawing drawing = new GridDrawing(model);
        ChartPictures.setLegend(drawing, legend);
        VBox drawn = new VBox(6, readout(geometry), drawing, role, legend);
        getChildren()
                .addAll(
                        source,
                        Controls.onlyWhen(model.picture().map(GeometryViewModel.Picture::warpAssumed), wide),
                        Controls.onlyWhen(geometry.map(_ -> true).orElse(false), drawn));
    }

    private Node readout(ObservableValue<@Nullable LaunchGeometry> geometry) {
        ObservableValue<LaunchGeometry.@Nullable Place> place = model.place();
        FlowPane figures = new FlowPane(
                6,
                6,
                figure(
                        "thread-id",
                        "Thread id in block",
                        KernelWidgets.mapPresent(place, at -> Units.count(at.thread()))),
                figure("block-id", "Block id", KernelWidgets.mapPresent(place, at -> Units.count(at.block()))),
                figure("warp-id", "Warp id", KernelWidgets.mapPresent(place, at -> Units.count(at.warp()))),
                figure("lane-id", "Lane id", KernelWidgets.mapPresent(place, at -> Units.count(at.lane()))),
                figure("block-count", "Blocks", model.picture().map(GeometrySection::blockCount)),
                figure(
                        "block-size",
                        "Threads per block",
                        KernelWidgets.mapPresent(geometry, grid -> Units.count(grid.threadsPerBlock()))),
                figure(
                        "warp-size",
                        "Warp size",
                        KernelWidgets.mapPresent(geometry, grid -> Units.count(grid.warpSize()))));
        figures.setId("thread-readout");
        return figures;
    }

    private static Node figure(String id, String title, ObservableValue<String> value) {
        Label number = Controls.label("", "heading");
        number.setId(id);
        number.textProperty().bind(value);
        return Controls.styled(new VBox(Controls.label(title, "muted", "small-text"), number), "panel", "figure");
    }

    private static String blockCount(GeometryViewModel.Picture picture) {
        LaunchGeometry geometry = picture.geometry();
        return geometry != null && picture.blocksKnown() ? Units.count(geometry.blocks()) : "set at launch";
    }

    private static String describe(LaunchGeometry.Place place) {
        String traced = place.traced() ? ", traced" : "";
        String who = place.role() == LaunchGeometry.Role.ACTIVE
                ? ""
                : " (" + place.role().title() + ")";
        return "Thread " + place.thread() + who + traced + ": " + place.role().meaning();
    }

    private static List<Node> keys(LaunchGeometry geometry) {
        List<Node> keys = new ArrayList<>();
        IntStream.range(0, geometry.threadsPerBlock())
                .mapToObj(thread -> geometry.place(0, thread).role())
                .distinct()
                .forEach(role -> keys.add(key(role.title(), new Rectangle(12, 12, GridDrawing.colourOf(role)))));
        if (geometry.place(0, 0).traced()) {
            keys.add(key("followed by function tracing", new Circle(4, Palette.RED)));
        }
        return keys;
    }

    private static Node key(String text, Node swatch) {
        Label key = Controls.label(text, "small-text");
        key.setGraphic(swatch);
        return key;
    }
}
