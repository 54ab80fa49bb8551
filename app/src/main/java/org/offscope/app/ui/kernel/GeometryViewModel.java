package org.offscope.app.ui.kernel;

import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.kernel.KernelViewModel.Grid;
import org.offscope.app.ui.kernel.KernelViewModel.Shown;
import org.offscope.image.LaunchGeometry;
import org.offscope.trace.Units;
import org.offscope.trace.query.ImageKernel;

/** The grid to draw, the block that is opened up, and the thread being pointed at. */
final class GeometryViewModel {
    /**
     * What there is to draw.
     *
     * @param geometry null if there is nothing, and then {@code source} says why
     * @param warpAssumed whether no image tells the warp size
     * @param blocksKnown false where one block is drawn for any number
     */
    record Picture(@Nullable LaunchGeometry geometry, String source, boolean warpAssumed, boolean blocksKnown) {}

    /** A larger block comes from a damaged log, or is a request that the runtime will cut down. */
    private static final int MOST_THREADS = 2 * LaunchGeometry.HARDWARE_THREAD_LIMIT;

    private final ObservableValue<@Nullable Shown> shown;
    private final ObservableValue<@Nullable Grid> grid;
    private final ReadOnlyObjectWrapper<Picture> picture = new ReadOnlyObjectWrapper<>(nothing(""));
    private final ReadOnlyObjectWrapper<LaunchGeometry.@Nullable Place> place = new ReadOnlyObjectWrapper<>();
    private final BooleanProperty wideWarps = new SimpleBooleanProperty();

    GeometryViewModel(ObservableValue<@Nullable Shown> shown, ObservableValue<@Nullable Grid> grid) {
        this.shown = shown;
        this.grid = grid;
        picture.subscribe(_ -> point(0, 0));
        shown.subscribe(_ -> update());
        grid.subscribe(_ -> update());
        wideWarps.subscribe(_ -> update());
    }

    ObservableValue<Picture> picture() {
        return picture.getReadOnlyProperty();
    }

    /** Null while there is no geometry. */
    ObservableValue<LaunchGeometry.@Nullable Place> place() {
        return place.getReadOnlyProperty();
    }

    /** The user's word on the warp size where no image tells it: 64 lanes if true, else 32. */
    BooleanProperty wideWarps() {
        return wideWarps;
    }

    /** Moves to the nearest thread that exists. */
    void point(long block, int thread) {
        LaunchGeometry geometry = picture.get().geometry();
        place.set(
                geometry == null
                        ? null
                        : geometry.place(
                                Math.clamp(block, 0, geometry.blocks() - 1),
                                Math.clamp(thread, 0, geometry.threadsPerBlock() - 1)));
    }

    /** Moves by so many blocks and threads. */
    void move(long blocks, int threads) {
        LaunchGeometry.Place now = place.get();
        if (now != null) {
            point(now.block() + blocks, now.thread() + threads);
        }
    }

    private void update() {
        Shown kernel = shown.getValue();
        Grid launched = grid.getValue();
        if (kernel == null) {
            picture.set(nothing(""));
        } else {
            picture.set(launched == null ? ofLimits(kernel.found()) : ofLaunch(kernel, launched));
        }
    }

    private static Picture ofLimits(@Nullable ImageKernel found) {
        if (found == null) {
            return nothing("Pick a launch whose grid was logged: LIBOMPTARGET_INFO=16 or GOMP_DEBUG=1 prints it.");
        }
        LaunchGeometry geometry = LaunchGeometry.ofLimits(found.image().target(), found.kernel());
        if (geometry == null) {
            return nothing("The host plugin runs kernels on CPU threads, which form no warps.");
        }
        String threads = LaunchGeometry.threadLimit(found.kernel()).isPresent()
                ? "The largest block that this kernel allows"
                : "The kernel sets no thread limit, so this is the largest block that a GPU allows";
        boolean blocksKnown = LaunchGeometry.blockLimit(found.kernel()).isPresent();
        String blocks = blocksKnown ? ", in as many blocks as it allows." : "; a launch picks the number of blocks.";
        return new Picture(geometry, threads + blocks + " Pick a launch to see its own grid.", false, blocksKnown);
    }

    private Picture ofLaunch(Shown kernel, Grid launched) {
        String size = Units.count(launched.blocks(), "block", "blocks") + " of "
                + Units.count(launched.threads(), "thread", "threads");
        if (launched.threads() > MOST_THREADS) {
            return nothing("The launch names " + size + ", more than any GPU runs in a block.");
        }
        String source = launched.requested()
                ? "The grid that the selected launch asked for; the runtime may have changed it."
                : "The grid of the selected launch.";
        ImageKernel found = kernel.found();
        int threads = (int) launched.threads();
        if (found == null) {
            LaunchGeometry assumed =
                    new LaunchGeometry(launched.blocks(), threads, wideWarps.get() ? 64 : 32, kernel.mode());
            return new Picture(assumed, source + " The warp size is assumed, as no image tells it.", true, true);
        }
        LaunchGeometry geometry =
                LaunchGeometry.ofLaunch(found.image().target(), found.kernel(), launched.blocks(), threads);
        return geometry == null
                ? nothing("The launch had " + size + ". The host plugin runs them on CPU threads, which form no warps.")
                : new Picture(geometry, source, false, true);
    }

    private static Picture nothing(String why) {
        return new Picture(null, why, false, false);
    }
}
