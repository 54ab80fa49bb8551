package org.offscope.trace;

import org.jspecify.annotations.Nullable;

/**
 * A failure, as a runtime or the virtual device reported it. What the report does not tell is null.
 *
 * @param report the reporter's own sentence, for people alone
 * @param access the device memory that faulted, or the host memory that could not be mapped
 * @param buffer the buffer that the access lay in or next to, or the mapping that the request overlaps
 */
public record Failure(
        Kind kind,
        Reporter runtime,
        String report,
        @Nullable String kernelSymbol,
        @Nullable KernelThread thread,
        @Nullable Range access,
        @Nullable Range buffer,
        @Nullable String variable,
        @Nullable SourceLocation place)
        implements Fact {
    /** What went wrong. Of several that one report fits, the first says most. Recordings hold these names. */
    public enum Kind {
        UNSUPPORTED,
        MAPPING_EXTENSION,
        NOT_PRESENT,
        OUT_OF_MEMORY,
        WRONG_ARCHITECTURE,
        STACK_OVERFLOW,
        OUT_OF_BOUNDS,
        RELEASED,
        NULL_POINTER,
        HOST_POINTER,
        WILD_POINTER,
        MISALIGNED,
        /** An AMD kernel called the host, and its runtime had given it no buffer for that. */
        EMPTY_HOSTCALL_SLOT,
        /** A parallel region has more variables than LLVM's device runtime can pass. */
        TOO_MANY_CAPTURES,
        TRAP,
        DEADLOCK,
        /** A kernel faulted in a way that the report does not tell. */
        FAULT,
        ASSERTION,
        NO_DEVICE,
        /** All that LLVM 13 to 16 may say of a failed allocation. An illegal mapping has a line of its own. */
        MAPPING_FAILED,
        OTHER;

        /** Whether a kernel faulted. */
        public boolean isFault() {
            return compareTo(STACK_OVERFLOW) >= 0 && compareTo(FAULT) <= 0;
        }

        /** Whether any earlier fault or assertion would lead to such a report. */
        public boolean mayBeAftermath() {
            return isFault() || this == ASSERTION || this == OTHER;
        }
    }

    /** Whose report it is. */
    public enum Reporter {
        LLVM,
        GCC,
        CRAY,
        NVIDIA,
        INTEL,
        COMPUTE_SANITIZER,
        /** A driver that serves any runtime, or one that is not known here. */
        OTHER,
        VIRTUAL_DEVICE;

        /** Whether it tells which runtime the program has. */
        public boolean isRuntime() {
            return this != OTHER && this != COMPUTE_SANITIZER;
        }
    }

    /** A thread of a kernel; both count from 0. */
    public record KernelThread(long block, int thread) {}

    /** Memory. {@code bytes} is {@link Events#ABSENT} if the report gives only an address. */
    public record Range(long address, long bytes) {}

    /** One that is known only by its kind. */
    public static Failure of(Kind kind, Reporter runtime, String report) {
        return new Failure(kind, runtime, report, null, null, null, null, null, null);
    }

    /** This report of another place. */
    public Failure at(SourceLocation other) {
        return new Failure(kind, runtime, report, kernelSymbol, thread, access, buffer, variable, other);
    }

    /** This failure as another kind, with what it lacks taken from another line of the same report. */
    public Failure merge(Kind as, Failure other) {
        return new Failure(
                as,
                runtime == Reporter.OTHER ? other.runtime : runtime,
                report,
                either(kernelSymbol, other.kernelSymbol),
                either(thread, other.thread),
                either(access, other.access),
                either(buffer, other.buffer),
                either(variable, other.variable),
                either(place, other.place));
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
        return first != null ? first : second;
    }
}
