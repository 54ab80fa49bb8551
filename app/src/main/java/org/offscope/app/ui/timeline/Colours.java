package org.offscope.app.ui.timeline;

import java.util.List;
import javafx.scene.paint.Color;
import org.offscope.app.ui.common.Palette;
import org.offscope.trace.EventKind;
import org.offscope.trace.timeline.Category;
import org.offscope.trace.timeline.Row;

/** The palette's colours for a timeline's slices. */
final class Colours {
    private static final List<Color> KERNELS =
            List.of(Palette.PURPLE, Palette.GREEN, Palette.ORANGE, Palette.TEAL, Palette.PINK, Palette.OCHRE);

    private Colours() {}

    /** By a kernel's id, or its hue. */
    static Color ofKernel(int id) {
        return KERNELS.get(Math.floorMod(id, Row.HUES));
    }

    static boolean isKernel(Category category) {
        return category.compareTo(Category.KERNEL) >= 0 && category.compareTo(Category.GENERIC_SPMD_KERNEL) <= 0;
    }

    static Color of(Category category) {
        return switch (category) {
            case REGION, IMAGE -> Palette.GREY;
            case KERNEL, GENERIC_KERNEL, SPMD_KERNEL, GENERIC_SPMD_KERNEL -> ofKernel(0);
            case FALLBACK -> Palette.of(EventKind.FALLBACK);
            case TO_DEVICE -> Palette.of(EventKind.COPY_TO_DEVICE);
            case FROM_DEVICE -> Palette.of(EventKind.COPY_FROM_DEVICE);
            case ON_DEVICE -> Palette.of(EventKind.COPY_ON_DEVICE);
            case ALLOCATE -> Palette.of(EventKind.ALLOCATE);
            case RELEASE -> Palette.of(EventKind.RELEASE).interpolate(Palette.GREY, 0.6);
            case ERROR -> Palette.of(EventKind.ERROR);
        };
    }

    /** The legend's word for a colour that its track's title does not explain; empty for the others. */
    static String legend(Category category) {
        return switch (category) {
            case ALLOCATE -> "+ allocate";
            case RELEASE -> "− release";
            default -> "";
        };
    }
}
