package org.offscope.app.ui.overview;

import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Circle;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Palette;
import org.offscope.trace.EventKind;
import org.offscope.trace.Units;
import org.offscope.trace.summary.Summary;

/** The totals. One that the source cannot tell says so. */
final class Tiles extends FlowPane {
    private static final String UNKNOWN = "unknown";

    Tiles(Summary summary, boolean recorded) {
        super(8, 8);
        summary.launches()
                .ifPresentOrElse(
                        count -> add(EventKind.LAUNCH, "Launches", Units.count(count), fallbacks(summary)),
                        () -> add(EventKind.LAUNCH, "Launches", UNKNOWN, recorded ? "" : "the log shows none"));
        summary.copies()
                .ifPresentOrElse(
                        copies -> {
                            add(
                                    EventKind.COPY_TO_DEVICE,
                                    "To device",
                                    copies.haveSizes() ? Units.bytes(copies.bytesToDevice()) : "no sizes",
                                    copies(copies.toDevice()));
                            add(
                                    EventKind.COPY_FROM_DEVICE,
                                    "From device",
                                    copies.haveSizes() ? Units.bytes(copies.bytesFromDevice()) : "no sizes",
                                    copies(copies.fromDevice()));
                        },
                        () -> add(
                                EventKind.COPY_TO_DEVICE,
                                "Copies",
                                UNKNOWN,
                                recorded ? "the runtime reported none" : "the input shows none"));
        summary.calls()
                .ifPresent(calls -> add(
                        EventKind.CALL,
                        "Traced calls",
                        Units.count(calls.count()),
                        "in " + Units.count(calls.kernelEntries(), "launch", "launches") + ", " + calls.maxDepth()
                                + " deep"));
    }

    private static String fallbacks(Summary summary) {
        return summary.fallbacks().isPresent()
                ? Units.count(summary.fallbacks().getAsLong(), "host fallback", "host fallbacks")
                : "";
    }

    private static String copies(long count) {
        return "in " + Units.count(count, "copy", "copies");
    }

    private void add(EventKind kind, String name, String figure, String note) {
        HBox head = Controls.styled(new HBox(new Circle(4, Palette.of(kind)), Controls.label(name, "muted")), "row");
        VBox tile = new VBox(head, Controls.label(figure, "title"), Controls.label(note, "muted", "small-text"));
        getChildren().add(Controls.styled(tile, "panel", "tile"));
    }
}
