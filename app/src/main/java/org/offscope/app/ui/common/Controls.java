package org.offscope.app.ui.common;

import javafx.beans.value.ObservableValue;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.control.TextFormatter;
import javafx.scene.input.Clipboard;
import javafx.scene.input.ClipboardContent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.javafx.FontIcon;

/** Stock controls, set up the way every view wants them. The style classes are those of {@code base.css}. */
public final class Controls {
    /** The style class of a pane whose rows, or whose grid's rows, can be copied as a table's. */
    public static final String TABLE = "plain-table";

    /** The state of the row or part that the user picked. */
    public static final PseudoClass PICKED = PseudoClass.getPseudoClass("picked");

    private Controls() {}

    /** Adds style classes. */
    public static <T extends Node> T styled(T node, String... styleClasses) {
        node.getStyleClass().addAll(styleClasses);
        return node;
    }

    /** One line of text. */
    public static Label label(String text, String... styleClasses) {
        return styled(new Label(text), styleClasses);
    }

    /** Text that wraps and is never cut short. */
    public static Label paragraph(String text, String... styleClasses) {
        Label label = label(text, styleClasses);
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        return label;
    }

    /** A button with a label and an icon. */
    public static Button button(String text, Ikon icon, Runnable action) {
        Button button = new Button(text, new FontIcon(icon));
        button.setMnemonicParsing(false);
        button.setMinWidth(Region.USE_PREF_SIZE);
        button.setOnAction(_ -> action.run());
        return button;
    }

    /** A button that shows only an icon; {@code name} appears on hover. */
    public static Button iconButton(String name, Ikon icon, Runnable action) {
        Button button = styled(Hover.explained(button("", icon, action), name), "flat", "icon-only");
        button.setAccessibleText(name);
        return button;
    }

    /** Words that lead somewhere. */
    public static Hyperlink link(String text, Runnable follow) {
        Hyperlink link = new Hyperlink(text);
        link.setMnemonicParsing(false);
        link.setOnAction(_ -> follow.run());
        return link;
    }

    /** A field whose prompt is also its name for screen readers. */
    public static TextField field(String id, String prompt) {
        TextField field = new TextField();
        field.setId(id);
        field.setPromptText(prompt);
        field.setAccessibleText(prompt);
        return field;
    }

    /** Pushes what follows it in a row to the far end. */
    public static Region spacer() {
        Region spacer = new Region();
        HBox.setHgrow(spacer, Priority.ALWAYS);
        return spacer;
    }

    /** The row of controls at the top of a view. */
    public static HBox bar(Node... children) {
        return styled(new HBox(children), "view-bar");
    }

    /** A page that scrolls vertically and fits the width. */
    public static ScrollPane page(VBox content) {
        ScrollPane scroll = new ScrollPane(styled(content, "page"));
        scroll.setFitToWidth(true);
        scroll.setFocusTraversable(true); // So that the keys can scroll a page without controls.
        scroll.setAccessibleText("Page");
        return scroll;
    }

    /** Shows a node, and gives it room, only while {@code shown} is true. */
    public static <T extends Node> T onlyWhen(ObservableValue<Boolean> shown, T node) {
        node.visibleProperty().bind(shown);
        node.managedProperty().bind(node.visibleProperty());
        return node;
    }

    /** Whether a node is in a scene. A short-lived node listens to the workspace only {@code when} this holds. */
    public static ObservableValue<Boolean> inScene(Node node) {
        return node.sceneProperty().map(_ -> true).orElse(false);
    }

    /** Lets a field hold only text that matches {@code pattern}. */
    @SuppressWarnings("NullAway") // JavaFX has no annotations; a filter refuses a change by returning null.
    public static void restrict(TextField field, String pattern) {
        field.setTextFormatter(
                new TextFormatter<>(change -> change.getControlNewText().matches(pattern) ? change : null));
    }

    /** Puts text on the clipboard. */
    public static void copy(String text) {
        ClipboardContent content = new ClipboardContent();
        content.putString(text);
        Clipboard.getSystemClipboard().setContent(content);
    }

    /** Keeps a control as wide as its text when room is short. */
    public static <T extends Region> T unshrinking(T control) {
        control.setMinWidth(Region.USE_PREF_SIZE);
        return control;
    }
}
