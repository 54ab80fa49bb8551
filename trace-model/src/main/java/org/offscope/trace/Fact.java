package org.offscope.trace;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a source states beyond an event's numbers, for rules to read. The event's name says the same for people. */
public sealed interface Fact
        permits Failure,
                Fact.Remark,
                Fact.Resources,
                Fact.ListedKernel,
                Fact.Logger,
                Fact.Total,
                Fact.ImageMismatch,
                Fact.Crash,
                Fact.Written,
                Fact.Deferred,
                Fact.TaskWait,
                Fact.Hostcall,
                Violation {
    /** Notes that carry no values. */
    enum Remark implements Fact {
        /** The runtime has no device to offload to. */
        NO_DEVICE,
        /** A plugin could not start, as also happens where the GPU is of another make. */
        NO_PLUGIN,
        /** The program needs unified shared memory, which an AMD GPU has turned off. */
        NO_XNACK,
        /** A function trace printed blanks without end; the note's BYTES is their number. */
        RUNAWAY_INDENT
    }

    /** One of the last kernels launched, as LLVM lists them before a fault; {@code isOnly} if it launched no other. */
    record ListedKernel(String symbol, boolean isOnly) implements Fact {}

    /** A runtime that wrote lines of a log. It belongs to no event. */
    record Logger(Failure.Reporter runtime) implements Fact {}

    /** A launch or a copy that stands for {@code count} of them in a profiler's statistics. Its duration and bytes are their sums. The other values are in nanoseconds, or {@link Events#ABSENT}. */
    record Total(long count, long least, long most, long deviation) implements Fact {}

    /** What an AMD kernel needs of the hardware. */
    record Resources(long localBytes, long sgprs, long vgprs, long sgprSpills, long vgprSpills) implements Fact {}

    /** The device memory that a launch on the virtual device wrote lies in these ranges, one for each buffer. */
    record Written(List<Failure.Range> ranges) implements Fact {
        public boolean touches(long address, long bytes) {
            return ranges.stream()
                    .anyMatch(range -> address < range.address() + range.bytes() && range.address() < address + bytes);
        }
    }

    /**
     * A {@code nowait} construct, which may run long after it was reached. It belongs to no event.
     *
     * @param reachedAt how many events there were when the program reached it
     * @param thread the {@link Lane#thread} that reached it outside all parallel regions, or {@link Lane#UNKNOWN}
     * @param region the construct's event
     */
    record Deferred(int reachedAt, int thread, int region) implements Fact {}

    /** A thread began to wait for tasks or, with {@code isExit}, ended the program without that, when there were so many events. */
    record TaskWait(int addressSpace, int at, boolean isExit) implements Fact {}

    /** A packet that a wave sent through the hostcall buffer. {@code payload} is that of the first of its lanes. */
    record Hostcall(long block, int wave, int service, long lanes, List<Long> payload) implements Fact {
        private static final List<String> SERVICES =
                List.of("reserved", "function call", "printf", "device memory", "sanitizer");

        /** Words that hold text are shown as that. */
        public String describe() {
            return "block %d wave %d, %s, service %d (%s): %s"
                    .formatted(
                            block,
                            wave,
                            Units.count(Long.bitCount(lanes), "lane", "lanes"),
                            service,
                            service >= 0 && service < SERVICES.size() ? SERVICES.get(service) : "unknown",
                            IntStream.range(0, payload.size())
                                    .limit(
                                            service == SERVICES.indexOf("printf")
                                                    ? 1 + (payload.getFirst() >>> 5 & 7)
                                                    : payload.size())
                                    .mapToObj(i -> word(payload.get(i), i > 0))
                                    .collect(Collectors.joining(" ")));
        }

        private static String word(long bits, boolean mayBeText) {
            String text = new String(
                            MemorySegment.ofArray(new long[] {bits}).toArray(JAVA_BYTE), StandardCharsets.ISO_8859_1)
                    .replaceFirst("\0+$", "")
                    .replace("\n", "\\n");
            return mayBeText && text.matches("[ -~]{2,}") ? '"' + text + '"' : "0x" + Long.toHexString(bits);
        }
    }

    /** The runtime refused an image. Each processor is null if it does not name it. */
    record ImageMismatch(@Nullable String image, @Nullable String device) implements Fact {}

    /**
     * A thread of a recorded program took a fatal signal. It belongs to no event.
     *
     * @param event the innermost one that the thread had open, or {@link Events#NONE}
     */
    record Crash(int rank, int event, Code code) implements Fact {
        /** What the thread was running. */
        public enum Code {
            UNKNOWN,
            KERNEL,
            HOST
        }
    }
}
