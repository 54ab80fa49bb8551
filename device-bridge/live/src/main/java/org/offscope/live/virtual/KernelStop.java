package org.offscope.live.virtual;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Place;

/**
 * A kernel that stands still on the virtual device.
 *
 * @param fault what went wrong, as a sentence; null unless that is the reason
 * @param remark what to say in place of the usual words, as after a watched write; or null
 */
public record KernelStop(
        Reason reason,
        KernelState state,
        @Nullable String fault,
        @Nullable String remark) {
    /** One without a remark. */
    public KernelStop(Reason reason, KernelState state, @Nullable String fault) {
        this(reason, state, fault, null);
    }

    /** Why it stands still. */
    public enum Reason {
        BREAKPOINT("Breakpoint"),
        STEP("Stopped"),
        PAUSE("Paused"),
        FAULT("Fault"),
        END("End");

        private final String title;

        Reason(String title) {
            this.title = title;
        }
    }

    /** Such as {@code Breakpoint in kernel main:7 (simulated): block 0 thread 3 runs in fib at heap.c:7}. */
    public String describe() {
        if (fault != null || remark != null) {
            return fault != null ? fault : Objects.requireNonNull(remark);
        }
        String kernel = "kernel " + KernelName.parse(state.kernel()).label() + " (simulated)";
        return reason == Reason.END ? "End of " + kernel : reason.title + " in " + kernel + ": " + describeChosen();
    }

    /** What the chosen thread does, and where. */
    public String describeChosen() {
        KernelState.ThreadState thread = state.thread(state.chosen());
        Place place = thread.place();
        return state.chosen().label() + " " + thread.describe() + (place == null ? "" : " in " + place.describe());
    }
}
