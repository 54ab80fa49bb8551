package org.offscope.trace.summary;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.offscope.image.ExecMode;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.log.parser.LogNotes;

/**
 * The totals of a trace at one moment. What its sources cannot tell is empty. A {@link Summarizer} keeps them up to
 * date while the trace grows.
 *
 * @param launches kernels that started, also those that a profile counts without listing them
 * @param kernels the kernels with listed launches, the most launched first
 * @param firstErrors the events of the first few errors
 * @param firstNotUnderstood the events of the first few lines that were not understood
 * @param notices the trace's own, or why it is empty
 */
public record Summary(
        int events,
        OptionalLong launches,
        List<Kernel> kernels,
        Optional<Copies> copies,
        Optional<Calls> calls,
        OptionalLong fallbacks,
        long assertions,
        long errors,
        List<Integer> firstErrors,
        long linesNotUnderstood,
        List<Integer> firstNotUnderstood,
        List<String> notices) {

    /**
     * One kernel's launches.
     *
     * @param id its place in {@link Trace#kernels()}, or {@code Events.NONE} for launches that name no kernel
     * @param firstLaunch an event, from which {@code mode} is taken
     * @param nanos the sum over the launches whose time is known
     */
    public record Kernel(
            int id,
            TracedKernel kernel,
            long launches,
            int firstLaunch,
            Optional<ExecMode> mode,
            Optional<Range> blocks,
            Optional<Range> threads,
            OptionalLong nanos) {}

    /** The smallest and the largest of some values. */
    public record Range(long min, long max) {}

    /** How many copies went each way, and their bytes. */
    public record Copies(long toDevice, long bytesToDevice, long fromDevice, long bytesFromDevice) {
        /** False where there are copies and none has a size, as in most profiles. The bytes are 0 then. */
        public boolean haveSizes() {
            return bytesToDevice + bytesFromDevice > 0 || toDevice + fromDevice == 0;
        }
    }

    /** A function trace's calls. {@code maxDepth} counts from 1, and {@code kernelEntries} the kernels it shows start. */
    public record Calls(long count, long maxDepth, long kernelEntries) {}

    /** The totals of everything published so far. It reads every event. */
    public static Summary of(Trace trace) {
        return new Summarizer(trace).refresh();
    }

    /** Whether no runtime has said anything. The first notice then names the variables to set. */
    public boolean isEmpty() {
        return events == 0 && launches.isEmpty() && copies.isEmpty();
    }

    /** What to set to see more, if the source tells of no launches, copies or calls at all. */
    public Optional<String> advice() {
        boolean tellsNothing = launches.isEmpty() && copies.isEmpty() && calls.isEmpty();
        return tellsNothing ? Optional.of("To see launches and copies, " + LogNotes.HOW_TO_LOG) : Optional.empty();
    }
}
