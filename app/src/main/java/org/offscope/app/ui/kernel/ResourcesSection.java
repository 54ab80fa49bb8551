package org.offscope.app.ui.kernel;

import java.util.Locale;
import javafx.beans.value.ObservableValue;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.image.LaunchGeometry;
import org.offscope.image.Occupancy;
import org.offscope.image.Resource;
import org.offscope.image.Resources;
import org.offscope.image.Target;
import org.offscope.trace.Units;
import org.offscope.trace.query.ImageKernel;

/** A kernel's resources in its vendor's words, and the occupancy that they allow. */
final class ResourcesSection extends FlowPane {
    /** For a kernel that sets no limit, while no launch is selected. */
    private static final int USUAL_THREADS = 256;

    ResourcesSection(ImageKernel found, ObservableValue<KernelViewModel.@Nullable Grid> grid) {
        super(6, 6);
        setId("resources");
        Target target = found.image().target();
        Resources resources = found.kernel().resources();
        grid.when(Controls.inScene(this)).subscribe(_ -> {
            getChildren().clear();
            KernelViewModel.Grid launched = grid.getValue();
            int threads = launched != null
                    ? (int) Math.min(launched.threads(), LaunchGeometry.HARDWARE_THREAD_LIMIT)
                    : (int) LaunchGeometry.threadLimit(found.kernel()).orElse(USUAL_THREADS);
            Occupancy.of(target, resources, threads)
                    .ifPresent(
                            occupancy -> add(
                                    "Occupancy at " + threads + " threads (inferred)",
                                    describe(occupancy, target),
                                    occupancy.warps() + " of the " + occupancy.mostWarps()
                                            + (target.isAmd() ? " wavefronts that a CU" : " warps that an SM")
                                            + " can hold. It is computed from the vendor's limits, without dynamic shared memory."));
            resources
                    .values()
                    .forEach((resource, value) -> add(
                            wordFor(resource, target),
                            resource == Resource.SHARED_BYTES || resource == Resource.PRIVATE_BYTES
                                    ? Units.bytes(value)
                                    : Units.count(value),
                            resource.meaning()));
        });
    }

    private static String describe(Occupancy occupancy, Target target) {
        Resource limit = occupancy.limit();
        return Math.round(100.0 * occupancy.warps() / occupancy.mostWarps()) + "%"
                + (occupancy.warps() == occupancy.mostWarps()
                        ? ""
                        : ", limited by "
                                + (limit == null
                                        ? "block size"
                                        : target.isAmd()
                                                ? wordFor(limit, target)
                                                : wordFor(limit, target).toLowerCase(Locale.ROOT)));
    }

    private static String wordFor(Resource resource, Target target) {
        return switch (resource) {
            case SGPRS -> "SGPRs";
            case VGPRS -> "VGPRs";
            case AGPRS -> "AGPRs";
            case SGPR_SPILLS -> "SGPR spills";
            case VGPR_SPILLS -> "VGPR spills";
            case SHARED_BYTES -> target.isAmd() ? "LDS" : "Shared memory";
            case PRIVATE_BYTES -> target.isAmd() ? "Scratch" : "Local memory";
            default -> resource.title();
        };
    }

    private void add(String title, String value, String meaning) {
        getChildren()
                .add(Hover.explained(
                        Controls.styled(
                                new VBox(
                                        Controls.label(title, "muted", "small-text"), Controls.label(value, "heading")),
                                "panel",
                                "figure"),
                        meaning));
    }
}
