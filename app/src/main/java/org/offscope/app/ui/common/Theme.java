package org.offscope.app.ui.common;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import java.util.Objects;
import java.util.stream.Stream;
import javafx.application.Application;
import javafx.application.ColorScheme;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.value.ObservableValue;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.util.Subscription;
import org.offscope.app.ui.settings.Settings.Look;

/** Light or dark. JavaFX has one base stylesheet for the whole process, so there is one theme too. */
public final class Theme {
    private static final ReadOnlyBooleanWrapper DARK = new ReadOnlyBooleanWrapper();

    private static Subscription following = Subscription.EMPTY;

    private Theme() {}

    /** Starts with the saved choice, unless the system property {@code offscope.theme} names another. */
    public static void start(Look saved) {
        String preset = System.getProperty("offscope.theme", "");
        choose(Stream.of(Look.values())
                .filter(look -> look.toString().equals(preset))
                .findFirst()
                .orElse(saved));
    }

    /** Switches every window, and for {@link Look#SYSTEM} again whenever the desktop does. */
    public static void choose(Look look) {
        follow(look, Platform.getPreferences().colorSchemeProperty());
    }

    static void follow(Look look, ObservableValue<ColorScheme> desktop) {
        following.unsubscribe();
        following = desktop.subscribe(
                scheme -> setDark(look == Look.SYSTEM ? scheme == ColorScheme.DARK : look == Look.DARK));
    }

    private static void setDark(boolean dark) {
        Application.setUserAgentStylesheet(
                dark ? new PrimerDark().getUserAgentStylesheet() : new PrimerLight().getUserAgentStylesheet());
        DARK.set(dark);
    }

    /** For views that draw on a canvas and must redraw when it changes. */
    public static ReadOnlyBooleanProperty dark() {
        return DARK.getReadOnlyProperty();
    }

    /** Gives a scene the styles that all views share. */
    public static void style(Scene scene) {
        scene.getStylesheets().add(stylesheet("base"));
    }

    /** The address of a view's own stylesheet, {@code theme/NAME.css} among the resources. */
    public static String stylesheet(String name) {
        return resource("theme/" + name + ".css");
    }

    /** Offscope's icon, 32, 64 or 256 pixels wide. */
    public static Image icon(int pixels) {
        return new Image(resource("icons/offscope-" + pixels + ".png"));
    }

    private static String resource(String name) {
        return Objects.requireNonNull(Theme.class.getResource("/org/offscope/" + name), name)
                .toExternalForm();
    }
}
