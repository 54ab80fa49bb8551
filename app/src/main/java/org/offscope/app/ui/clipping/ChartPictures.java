package org.offscope.app.ui.clipping;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.SnapshotParameters;
import javafx.scene.control.MenuItem;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.scene.image.PixelFormat;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.VBox;
import javafx.scene.text.Text;
import javafx.scene.transform.Transform;
import javax.imageio.ImageIO;
import org.jspecify.annotations.Nullable;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.common.ContextMenus;
import org.offscope.app.ui.common.FileDialogs;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.workspace.Workspace;

/** Saves or copies any node that {@link #mark} has marked, under a caption that says what it shows. */
public final class ChartPictures {
    private static final String CHART = "savable-chart";
    private static final String LEGEND = "chart-legend";
    private static final double MARGIN = 8;

    private final Workspace workspace;
    private final Scene scene;

    /** Gives the scene's charts their menu. */
    public ChartPictures(Workspace workspace, Scene scene) {
        this.workspace = workspace;
        this.scene = scene;
        ContextMenus.offer(scene, node -> around(node).map(this::menu).orElse(List.of()));
    }

    /** Makes a node a chart. The title goes into its caption and its file's name. */
    public static void mark(Node chart, String title) {
        chart.getStyleClass().add(CHART);
        chart.getProperties().put(CHART, title);
    }

    /** Names the node that explains a chart's colours, to go under its picture. */
    public static void setLegend(Node chart, Node legend) {
        chart.getProperties().put(LEGEND, legend);
    }

    private static String titleOf(Node chart) {
        return String.valueOf(chart.getProperties().get(CHART));
    }

    private static boolean isShown(Node chart) {
        return Stream.iterate(chart, Objects::nonNull, Node::getParent).allMatch(Node::isVisible);
    }

    /** Saves the chart that has the focus, or else the first in the front tab. */
    public void saveShown() {
        around(scene.getFocusOwner())
                .or(() -> scene.getRoot().lookupAll("." + CHART).stream()
                        .filter(ChartPictures::isShown)
                        .findFirst())
                .ifPresentOrElse(
                        this::askWhereToSave,
                        () -> workspace
                                .complaint()
                                .set("this tab has no chart; Kernel, Timeline, Calls and Values have."));
    }

    private static Optional<Node> around(@Nullable Node inner) {
        return Stream.iterate(inner, Objects::nonNull, Node::getParent)
                .filter(node -> node.getStyleClass().contains(CHART))
                .findFirst();
    }

    private List<MenuItem> menu(Node chart) {
        return List.of(
                ContextMenus.item("Save as PNG…", () -> askWhereToSave(chart)),
                ContextMenus.item(
                        "Copy picture",
                        () -> Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.IMAGE, pictureOf(chart)))));
    }

    private void askWhereToSave(Node chart) {
        String name = titleOf(chart).toLowerCase(Locale.ROOT).replace(' ', '-') + ".png";
        FileDialogs.save(scene.getWindow(), "Save the chart", name).ifPresent(file -> save(chart, file));
    }

    void save(Node chart, Path file) {
        Image picture = pictureOf(chart);
        workspace.jobs().submit("Saving " + file.getFileName(), _ -> Files.write(file, png(picture)), _ -> {});
    }

    private Image pictureOf(Node chart) {
        Text caption = new Text(captionOf(chart));
        caption.setFill(Palette.mutedText());
        VBox sheet = new VBox(MARGIN, caption, copyOf(chart));
        if (chart.getProperties().get(LEGEND) instanceof Node legend) {
            sheet.getChildren().add(copyOf(legend));
        }
        sheet.setPadding(new Insets(MARGIN));
        sheet.autosize();
        return snapshot(sheet);
    }

    private Node copyOf(Node shown) {
        ImageView copy = new ImageView(snapshot(shown));
        copy.setPreserveRatio(true);
        copy.setFitWidth(copy.getImage().getWidth() / scene.getWindow().getRenderScaleX());
        return copy;
    }

    /** With as many pixels as the screen has for it. */
    private Image snapshot(Node node) {
        double scale = scene.getWindow().getRenderScaleX();
        SnapshotParameters parameters = new SnapshotParameters();
        parameters.setFill(Palette.background());
        parameters.setTransform(Transform.scale(scale, scale));
        return node.snapshot(parameters, null);
    }

    String captionOf(Node chart) {
        String source = workspace.checker().subject().name();
        return titleOf(chart) + ": " + UserText.printable(source)
                + (workspace.trace().isSimulated() ? " (simulated)" : "");
    }

    private static byte[] png(Image picture) throws IOException {
        int width = (int) picture.getWidth();
        int height = (int) picture.getHeight();
        int[] pixels = new int[width * height];
        picture.getPixelReader().getPixels(0, 0, width, height, PixelFormat.getIntArgbInstance(), pixels, 0, width);
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, width, height, pixels, 0, width);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(image, "png", bytes);
        return bytes.toByteArray();
    }
}
