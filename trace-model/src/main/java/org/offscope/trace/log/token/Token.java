package org.offscope.trace.log.token;

import static org.offscope.trace.Events.ABSENT;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Fact;
import org.offscope.trace.Failure;

/** What one line says, with no knowledge of any other line. A number that it does not tell is {@code ABSENT}. */
public sealed interface Token {
    /** Lines that carry no values. */
    enum Plain implements Token {
        /** The program's own. */
        OUTPUT,
        /** A runtime's, with nothing in it for the trace. */
        CHATTER,
        /** As {@link #CHATTER}, in a dialect that tells every launch and copy. */
        VERBOSE_CHATTER,
        NOT_UNDERSTOOD,
        /** A runtime's, whose values somebody has replaced with dots. */
        TRIMMED,
        /** A profiler's tables begin. */
        PROFILE,
        /** The region that was just entered runs on the host. */
        REGION_NOT_OFFLOADED,
        /** Some region runs on the host. */
        FALLBACK
    }

    /** A construct was entered. */
    record Region(
            LineRole lineRole,
            Construct construct,
            @Nullable CachedLocation place) implements Token {}

    /** A map item. {@code index} counts within its region; only debug lines tell it. */
    record Item(long index, @Nullable CachedName name, long bytes, long bits, long host) implements Token {}

    /** A mapping or an allocation was made, found, removed or listed. */
    record Mapping(
            EventKind kind,
            @Nullable CachedName name,
            long host,
            long device,
            long bytes,
            long references,
            long change,
            @Nullable CachedLocation place)
            implements Token {
        public static Mapping uncounted(EventKind kind, @Nullable CachedName name, long host, long device, long bytes) {
            return new Mapping(kind, name, host, device, bytes, ABSENT, ABSENT, null);
        }
    }

    /** The head of a mapping table, or all of an empty one. */
    record Table(@Nullable CachedLocation place, boolean empty) implements Token {}

    record Copy(
            LineRole lineRole,
            EventKind kind,
            @Nullable CachedName name,
            long host,
            long device,
            long bytes,
            long nanos,
            @Nullable CachedLocation place)
            implements Token {
        public static Copy of(
                LineRole lineRole, EventKind kind, @Nullable CachedName name, long host, long device, long bytes) {
            return new Copy(lineRole, kind, name, host, device, bytes, ABSENT, null);
        }
    }

    record Launch(
            LineRole lineRole,
            @Nullable String symbol,
            @Nullable CachedLocation place,
            Shape shape) implements Token {}

    /** More about a launch, on a line of its own that comes before the launch's line or after it. */
    record Details(Shape shape, boolean ahead) implements Token {}

    /** An allocation or a release, told tersely. It gives way to lines that tell the same as a {@link Mapping}. */
    record Memory(Mapping mapping) implements Token {}

    /** Cray's {@code Start transfer}. */
    record TransferStart(@Nullable CachedLocation place) implements Token {}

    /** A variable of a Cray transfer and what is done with it; at level 3 the lines that follow tell that. */
    record TransferItem(
            CachedName name,
            long bytes,
            boolean allocate,
            @Nullable EventKind copy,
            boolean free) implements Token {}

    /** The totals of a Cray transfer; at level 1 this is its only line. */
    record TransferEnd(
            long toDevice, long fromDevice, @Nullable CachedLocation place) implements Token {}

    /** A device runtime function was entered. */
    record Call(CachedName signature, @Nullable CachedLocation place, long level) implements Token {}

    record Assertion(CachedName message, @Nullable CachedLocation place) implements Token {}

    record Note(CachedName text, @Nullable Fact fact) implements Token {}

    /** A line of a failure report, and the same line as a note, for when it is not the first. */
    record FailureLine(FailureRole role, Failure failure, Note note) implements Token {}

    /** NVIDIA's runtime says where its failure was. A line that has only one of the two leaves the other empty or 0. */
    record FailurePlace(String file, int line) implements Token {}

    /** CTest announced a test, so its number before a line is not a rank. */
    record TestStart(int number) implements Token {}

    /** How a kernel was launched. {@code mode} has the flags of LLVM 14 and later. */
    record Shape(
            long blocks,
            long threads,
            long requestedBlocks,
            long requestedThreads,
            long mode,
            long nanos,
            Fact.@Nullable Resources resources) {
        public static final Shape UNKNOWN = grid(ABSENT, ABSENT);

        public static Shape grid(long blocks, long threads) {
            return new Shape(blocks, threads, ABSENT, ABSENT, ABSENT, ABSENT, null);
        }
    }
}
