package org.offscope.trace;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong that the sanitizer saw a kernel's thread do.
 *
 * @param other the earlier access of a race, the use of a bad value, the making of a NaN or another thread at a barrier; or null
 * @param address on the device; 0 if it concerns no memory
 * @param variable the mapped expression or the variable; null if it has no known name
 * @param element the bytes in the user's terms, such as {@code tally[3]}
 * @param isUpdate whether each thread reads the element and then writes it
 */
public record Violation(
        Kind kind,
        Access access,
        @Nullable Access other,
        long address,
        int bytes,
        Storage storage,
        @Nullable String variable,
        String element,
        boolean isUpdate)
        implements Fact {
    /** What was wrong. Recordings hold the names of this and the next two. */
    public enum Kind {
        RACE,
        /** Both threads wrote one value. */
        SAME_VALUE,
        /** Both threads held a lock, which the runtime had given to both. */
        BROKEN_LOCK,
        UNINITIALIZED,
        STALE,
        NAN,
        OUTSIDE_VARIABLE,
        PARTIAL_BARRIER
    }

    /** Where the bytes lie. */
    public enum Storage {
        MAPPED,
        /** A {@code declare target} variable. */
        GLOBAL,
        /** Memory from {@code omp_target_alloc} or the device's {@code malloc}. */
        ALLOCATED,
        TEAM,
        THREAD
    }

    /** What a thread did. */
    public enum Action {
        READ("reads"),
        WRITE("writes"),
        ATOMIC_READ("atomically reads"),
        ATOMIC_WRITE("atomically writes"),
        BRANCH("branches on it"),
        ADDRESS("uses it in an address"),
        RESULT("makes a result of it"),
        COMPUTE("computes it"),
        WAIT("waits at another barrier"),
        PASS("has passed it by");

        private final String words;

        Action(String words) {
            this.words = words;
        }

        /** Whether it changes memory. */
        public boolean writes() {
            return this == WRITE || this == ATOMIC_WRITE;
        }

        /** Whether it is an atomic access. */
        public boolean isAtomic() {
            return this == ATOMIC_READ || this == ATOMIC_WRITE;
        }
    }

    /** One thread's part. {@code place} is null without line information. */
    public record Access(
            Failure.KernelThread thread,
            Action action,
            @Nullable SourceLocation place) {
        private String who() {
            return "block " + thread.block() + " thread " + thread.thread();
        }

        private String at() {
            return place == null ? "" : " at " + place.label();
        }
    }

    /** What happened, as a sentence. */
    public String describe() {
        String first = "B" + access.who().substring(1) + " " + access.action.words + " " + element + access.at();
        Access second = Objects.requireNonNullElse(other, access);
        String then = second.action.words + second.at();
        String rival = second.who() + " " + second.action.words + " it" + second.at();
        return switch (kind) {
            case RACE -> first + " and " + rival + ", with nothing that orders them.";
            case SAME_VALUE -> first + " and " + rival + ", with the same value and nothing that orders them.";
            case BROKEN_LOCK -> first + " and " + rival + ", while both hold one lock.";
            case UNINITIALIZED -> first + ", which nothing has written, and " + then + ".";
            case STALE -> first + ", which the host has changed since it was last copied, and " + then + ".";
            case NAN ->
                first + ", and the value is the run's first NaN"
                        + (other == null ? "." : ". It was computed" + second.at() + ".");
            case OUTSIDE_VARIABLE -> first + ", which is outside " + variable + ".";
            case PARTIAL_BARRIER ->
                "B" + access.who().substring(1) + " waits at the barrier" + access.at() + ", while " + second.who()
                        + " " + (second.action == Action.PASS ? second.action.words : then) + ".";
        };
    }
}
