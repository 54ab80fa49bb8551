package org.offscope.app.ui.kernel;

import java.util.Objects;
import java.util.function.Function;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Controls;

/** What several sections of the Kernel page need. */
final class KernelWidgets {
    private KernelWidgets() {}

    /** One entry of a legend. The style class gives the swatch its look. */
    static Node key(String text, String styleClass) {
        Label key = Controls.label(text, "small-text");
        key.setGraphic(Controls.styled(new Region(), "swatch", styleClass));
        return key;
    }

    /** {@link ObservableValue#map}, which never passes null on, in a form that says so to the null checker. */
    static <T, U extends @Nullable Object> ObservableValue<U> mapPresent(
            ObservableValue<@Nullable T> source, Function<T, U> mapper) {
        return source.map(value -> mapper.apply(Objects.requireNonNull(value)));
    }
}
