package org.offscope.virtual;

import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A stopped launch, copied so that any thread may keep it.
 *
 * @param runningBlock the blocks before it have ended; those after it are not shown, and count as not started
 * @param threads those of the running block
 * @param stack the chosen thread's calls, innermost first; empty unless it has started and not exited
 * @param shared the running block's shared variables
 * @param indentionLevel the depth counter of the device runtime's function trace, where there is one
 */
public record KernelState(
        String kernel,
        long blocks,
        long runningBlock,
        List<ThreadState> threads,
        ThreadId chosen,
        List<Call> stack,
        List<Value> shared,
        OptionalInt indentionLevel,
        long instructions) {
    /**
     * What one thread does.
     *
     * @param barrier its number, if the thread waits at one
     * @param place the innermost with a source line, if any has; null unless it has started and not exited
     */
    public record ThreadState(
            ThreadStatus status, int barrier, @Nullable Place place) {
        /** Such as {@code waits at barrier 8}. */
        public String describe() {
            return switch (status) {
                case NOT_STARTED -> "has not started";
                case RUNNING -> "runs";
                case AT_BARRIER -> "waits at barrier " + barrier;
                case AWAITING_WARP -> "waits for its warp";
                case MASKED_OFF -> "is masked off";
                case EXITED -> "has exited";
            };
        }
    }

    /** One frame of a call stack, with its parameters and the registers that its function uses. */
    public record Call(Place place, List<Value> registers) {}

    /** A register or variable, with its type in the instruction set. */
    public record Value(String name, String type, String value) {}

    /** Whether the launch has this thread. */
    public boolean has(ThreadId id) {
        return id.block() >= 0 && id.block() < blocks && id.thread() >= 0 && id.thread() < threads.size();
    }

    /** Any thread that the launch {@link #has}. */
    public ThreadState thread(ThreadId id) {
        if (id.block() == runningBlock) {
            return threads.get(id.thread());
        }
        return new ThreadState(id.block() < runningBlock ? ThreadStatus.EXITED : ThreadStatus.NOT_STARTED, 0, null);
    }
}
