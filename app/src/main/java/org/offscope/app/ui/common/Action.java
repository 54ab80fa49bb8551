package org.offscope.app.ui.common;

import java.util.Locale;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Button;
import javafx.scene.control.MenuItem;
import javafx.scene.input.KeyCombination;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.javafx.FontIcon;

/** Something the user can ask for, from a menu, a button or a key. {@code shortcut} may be empty. */
public record Action(
        String title, Ikon icon, String shortcut, String explanation, Runnable run, ObservableValue<Boolean> enabled) {

    /** An action that is always possible. */
    public Action(String title, Ikon icon, String shortcut, String explanation, Runnable run) {
        this(title, icon, shortcut, explanation, run, new SimpleBooleanProperty(true));
    }

    /** The menu item, which also serves the shortcut. */
    public MenuItem menuItem() {
        MenuItem item = ContextMenus.item(title, run);
        item.setGraphic(new FontIcon(icon));
        item.disableProperty().bind(enabled.map(on -> !on));
        if (!shortcut.isEmpty()) {
            item.setAccelerator(KeyCombination.keyCombination(shortcut));
        }
        return item;
    }

    /** A button whose id is {@code place} and the title's first word, such as {@code toolbar-run}. */
    public Button button(String place) {
        Button button = Controls.button(title, icon, run);
        button.setId(place + "-" + title.toLowerCase(Locale.ROOT).replaceFirst("\\W.*", ""));
        button.disableProperty().bind(enabled.map(on -> !on));
        return Hover.explained(button, explanation + (shortcut.isEmpty() ? "" : " (" + keys() + ")"));
    }

    /** The shortcut as this system writes it; empty if there is none. */
    public String keys() {
        return shortcut.isEmpty() ? "" : KeyCombination.keyCombination(shortcut).getDisplayText();
    }

    /** This action, which does the other's work at times when only that is possible. */
    public Action or(Action other) {
        return new Action(
                title,
                icon,
                shortcut,
                explanation,
                () -> (enabled.getValue() ? run : other.run).run(),
                Bindings.createBooleanBinding(
                        () -> enabled.getValue() || other.enabled.getValue(), enabled, other.enabled));
    }

    /** The same action under another name, for where there is more room or less. */
    public Action titled(String other) {
        return new Action(other, icon, shortcut, explanation, run, enabled);
    }
}
