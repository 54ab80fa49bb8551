package org.offscope.app.ui.common;

import java.util.List;
import javafx.scene.paint.Color;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ExecMode;
import org.offscope.trace.EventKind;

/**
 * One colour for each execution mode and each kind of event, everywhere. They carry white text, stand out on both
 * themes, and always come with a label. Those that share a chart stay apart in each kind of colour blindness.
 */
public final class Palette {
    public static final Color BLUE = Color.web("#1f6fbf");
    public static final Color ORANGE = Color.web("#c05700");
    public static final Color GREEN = Color.web("#008553");
    public static final Color PURPLE = Color.web("#7d55c7");
    public static final Color PINK = Color.web("#b84a8a");
    public static final Color TEAL = Color.web("#1f5f86");
    public static final Color OCHRE = Color.web("#8f7200");
    public static final Color RED = Color.web("#bd2236");
    public static final Color GREY = Color.web("#6e7781");

    private static final List<Color> RAMP =
            List.of(Color.web("#2b1a5e"), Color.web("#2a6f97"), Color.web("#2fb47c"), Color.web("#f5e14a"));

    private Palette() {}

    /** The colour scale of values, for a share from 0 to 1. It also rises in lightness. */
    public static Color ramp(double share) {
        double along = Math.clamp(share, 0, 0.999) * (RAMP.size() - 1);
        return RAMP.get((int) along).interpolate(RAMP.get((int) along + 1), along % 1);
    }

    /** A mode's colour; that of launches in general where the mode is not known. */
    public static Color of(@Nullable ExecMode mode) {
        return switch (mode) {
            case null -> PURPLE;
            case ExecMode.Known.SPMD,
                    ExecMode.Known.SPMD_NO_LOOP,
                    ExecMode.Known.SPMD_BIG_JUMP_LOOP,
                    ExecMode.Known.XTEAM_REDUCTION -> GREEN;
            case ExecMode.Known.GENERIC -> ORANGE;
            case ExecMode.Known.GENERIC_SPMD -> TEAL;
            case ExecMode.Known.BARE -> OCHRE;
            case ExecMode.Unknown _ -> GREY;
        };
    }

    /** A kind of event's colour. */
    public static Color of(EventKind kind) {
        return switch (kind) {
            case LAUNCH -> PURPLE;
            case COPY_TO_DEVICE -> BLUE;
            case COPY_FROM_DEVICE -> PINK;
            case COPY_ON_DEVICE -> TEAL;
            case ALLOCATE, RELEASE -> OCHRE;
            case ERROR, ASSERTION -> RED;
            case FALLBACK, NOT_UNDERSTOOD -> ORANGE;
            default -> GREY;
        };
    }

    /** The theme's colour of text, for canvases. */
    public static Color text() {
        return themed("#24292f", "#c9d1d9");
    }

    /** The theme's colour of secondary text. */
    public static Color mutedText() {
        return themed("#57606a", "#8b949e");
    }

    /** The theme's colour of panes. */
    public static Color background() {
        return themed("#ffffff", "#0d1117");
    }

    /** The theme's colour of stripes and headers. */
    public static Color subtleBackground() {
        return themed("#f6f8fa", "#161b22");
    }

    /** The theme's colour of rules. */
    public static Color border() {
        return themed("#d0d7de", "#30363d");
    }

    /** An opaque colour as a pixel. */
    public static int argb(Color colour) {
        return 0xff000000
                | (int) Math.round(colour.getRed() * 255) << 16
                | (int) Math.round(colour.getGreen() * 255) << 8
                | (int) Math.round(colour.getBlue() * 255);
    }

    private static Color themed(String light, String dark) {
        return Color.web(Theme.dark().get() ? dark : light);
    }
}
