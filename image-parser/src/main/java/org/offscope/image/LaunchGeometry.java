package org.offscope.image;

import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The blocks, warps and lanes of a one-dimensional launch, which is the only kind that OpenMP makes.
 *
 * @param threadsPerBlock as launched, so in generic mode with the main thread's extra warp
 * @param mode null for a kernel without one
 */
public record LaunchGeometry(
        long blocks,
        int threadsPerBlock,
        int warpSize,
        @Nullable ExecMode mode) {
    /** No GPU runs a larger block. */
    public static final int HARDWARE_THREAD_LIMIT = 1024;

    /** What a thread does when the kernel starts. */
    public enum Role {
        ACTIVE("thread", "Starts in the kernel's own code."),
        MAIN("main thread", "Runs the serial code and wakes the workers for each parallel region."),
        WORKER("worker", "Waits in the state machine until the main thread hands out a parallel region."),
        IDLE("extra warp", "Shares the main thread's warp and runs none of the program's code.");

        private final String title;
        private final String meaning;

        Role(String title, String meaning) {
            this.title = title;
            this.meaning = meaning;
        }

        /** The name for people. */
        public String title() {
            return title;
        }

        /** One sentence on what such a thread does. */
        public String meaning() {
            return meaning;
        }
    }

    /**
     * One thread's ids.
     *
     * @param traced whether function tracing follows it, which it does for thread 0 of block 0 alone
     */
    public record Place(long block, int thread, int warp, int lane, Role role, boolean traced) {}

    public LaunchGeometry {
        if (blocks < 1 || threadsPerBlock < 1 || warpSize < 1) {
            throw new IllegalArgumentException("a launch needs at least one block and one thread");
        }
    }

    /** The geometry of an actual launch; null for a kernel that does not run on a GPU. */
    public static @Nullable LaunchGeometry ofLaunch(Target target, Kernel kernel, long blocks, int threadsPerBlock) {
        if (!target.isAmd() && !target.isNvidia()) {
            return null;
        }
        // Bitcode has no wavefront size yet. The default is 64 up to gfx9, whose names are the short ones.
        boolean wide = target.isAmd() && !target.arch().startsWith("gfx1");
        long stated = kernel.resources().get(Resource.WAVEFRONT_SIZE).orElse(0);
        int warpSize = stated == 32 || stated == 64 ? (int) stated : wide ? 64 : 32;
        return new LaunchGeometry(blocks, threadsPerBlock, warpSize, kernel.execMode());
    }

    /** The largest block that the kernel allows, in as many blocks as it is limited to, else in one. */
    public static @Nullable LaunchGeometry ofLimits(Target target, Kernel kernel) {
        int threads = threadLimit(kernel).orElse(HARDWARE_THREAD_LIMIT);
        return ofLaunch(target, kernel, blockLimit(kernel).orElse(1), threads);
    }

    /** The tightest limit on a block's threads that the image states. */
    public static OptionalInt threadLimit(Kernel kernel) {
        long compiled = kernel.resources().get(Resource.MAX_THREADS).orElse(0);
        return IntStream.of(bound(kernel, "maxThreads"), Math.clamp(compiled, 0, Integer.MAX_VALUE))
                .filter(limit -> limit > 0)
                .map(limit -> Math.min(limit, HARDWARE_THREAD_LIMIT))
                .min();
    }

    /** The limit on the number of blocks, which a constant {@code num_teams} sets. */
    public static OptionalInt blockLimit(Kernel kernel) {
        int teams = bound(kernel, "maxTeams");
        return teams > 0 ? OptionalInt.of(teams) : OptionalInt.empty();
    }

    private static int bound(Kernel kernel, String name) {
        KernelEnvironment environment = kernel.environment();
        Field field = environment == null ? null : environment.structure().field(name);
        return field == null ? 0 : (int) field.value();
    }

    /** The warps of one block; the last may be partly filled. */
    public int warpsPerBlock() {
        return Math.ceilDiv(threadsPerBlock, warpSize);
    }

    /** The generic-mode main thread of each block: the first lane of the last warp. */
    private OptionalInt mainThread() {
        return mode == ExecMode.Known.GENERIC ? OptionalInt.of((warpsPerBlock() - 1) * warpSize) : OptionalInt.empty();
    }

    /** The shape of one block, and in generic mode who does what, in sentences. */
    public String describeBlock() {
        String shape = threadsPerBlock + (threadsPerBlock == 1 ? " thread in " : " threads in ") + warpsPerBlock()
                + (warpsPerBlock() == 1 ? " warp of " : " warps of ") + warpSize + " lanes.";
        if (mainThread().isEmpty()) {
            return shape;
        }
        int main = mainThread().getAsInt();
        String workers = main == 0 ? "there are no workers." : "threads 0 to " + (main - 1) + " are workers.";
        return shape + " Thread " + main + ", first in the extra warp, is the main thread; " + workers;
    }

    /** The ids and role of one thread. */
    public Place place(long block, int thread) {
        Objects.checkIndex(block, blocks);
        Objects.checkIndex(thread, threadsPerBlock);
        boolean hasRuntime = mode != null && mode != ExecMode.Known.BARE;
        boolean traced = hasRuntime && block == 0 && thread == 0;
        return new Place(block, thread, thread / warpSize, thread % warpSize, role(thread), traced);
    }

    private Role role(int thread) {
        if (mainThread().isEmpty()) {
            return Role.ACTIVE;
        }
        int main = mainThread().getAsInt();
        return thread < main ? Role.WORKER : thread == main ? Role.MAIN : Role.IDLE;
    }
}
