package org.offscope.live;

import java.util.OptionalInt;
import org.offscope.live.virtual.KernelStop;
import org.offscope.trace.TracedKernel;

/** Where a debugged program stands. */
public sealed interface SessionState {
    /** A few words for a status bar. */
    String describe();

    /** Whether it is on its way to a hold or to its end. */
    default boolean isRunning() {
        return this instanceof Starting || this instanceof Running;
    }

    /** The program has started, and has not reached an offload runtime. */
    record Starting() implements SessionState {
        @Override
        public String describe() {
            return "Starting";
        }
    }

    record Running() implements SessionState {
        @Override
        public String describe() {
            return "Running";
        }
    }

    /** One thread waits for the debugger; the program's other threads run on. */
    sealed interface Held extends SessionState {}

    /** The first images are known and not yet loaded, so DebugKind can be set on every runtime. */
    record HeldBeforeLoad() implements Held {
        @Override
        public String describe() {
            return "Held before image load";
        }
    }

    /** Held with a kernel's data mapped, so that arguments and memory can be read. */
    sealed interface HeldInRegion extends Held {
        TracedKernel kernel();

        /** Which launch of this kernel, from 1. */
        long launch();

        /** The launch's index in the trace. */
        int event();
    }

    /** The kernel has not started. */
    record HeldAtLaunch(TracedKernel kernel, long launch, int event) implements HeldInRegion {
        @Override
        public String describe() {
            return "Held at launch " + launch + " of " + kernel.label();
        }
    }

    /** The kernel has ended, and nothing was copied back yet. */
    record HeldAfterKernel(TracedKernel kernel, long launch, int event) implements HeldInRegion {
        @Override
        public String describe() {
            return "Held after launch " + launch + " of " + kernel.label();
        }
    }

    /** A kernel stands still on the virtual device. */
    record HeldInKernel(KernelStop stop) implements Held {
        @Override
        public String describe() {
            return stop.describe();
        }
    }

    /** The program runs on by itself. {@link Exited} still follows. */
    record Detached() implements SessionState {
        @Override
        public String describe() {
            return "Detached";
        }
    }

    /** The status is 128 plus the signal if it was killed, and empty if an attached program ended without telling. */
    record Exited(OptionalInt status) implements SessionState {
        @Override
        public String describe() {
            return status.isPresent() ? "Exited with status " + status.getAsInt() : "Exited";
        }
    }
}
