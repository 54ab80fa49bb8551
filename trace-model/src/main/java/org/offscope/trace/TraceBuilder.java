package org.offscope.trace;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** Fills a {@link Trace}. It is for one thread at a time; readers see new events after {@link #publish()}. */
public final class TraceBuilder {
    private final Trace trace = new Trace();
    private final Map<Integer, Integer> threadsOfRank = new HashMap<>();

    /** The trace being filled. */
    public Trace trace() {
        return trace;
    }

    /** Appends an event and returns its index. */
    public int add(EventKind kind, int lane) {
        return trace.events.add(kind, lane);
    }

    /**
     * Appends an event with all the values of an earlier one except its lane, parent, times, end and text position, for
     * next to no time or memory. That only works for a recent one: otherwise it adds nothing and returns {@link
     * Events#NONE}, as it does when {@code earlier} is {@code NONE}.
     */
    public int repeat(int earlier, int lane, int parent, long textPosition) {
        return trace.events.repeat(earlier, lane, parent, textPosition);
    }

    /** Sets a value. Cheap for the last 4,096 events; for older ones it costs microseconds. */
    public void set(Column column, int event, long value) {
        trace.events.set(column, event, value);
    }

    /** Replaces a value that totals are made from, and counts that in {@link Trace#amendments()}. */
    public void amend(Column column, int event, long value) {
        set(column, event, value);
        if (event < trace.events.size()) {
            trace.amendments.incrementAndGet();
        }
    }

    /** Sets a value that often comes a few events late, as an amendment only past {@link Events#UNSETTLED}. */
    public void amendIfSettled(Column column, int event, long value) {
        if (size() - event < Events.UNSETTLED) {
            set(column, event, value);
        } else {
            amend(column, event, value);
        }
    }

    /** Declares a name to be that of a Fortran array descriptor, and returns its id. */
    public int descriptor(String name) {
        trace.descriptors.add(name);
        return string(name);
    }

    /** Adds to {@link Trace#omittedLaunches()}. */
    public void omitLaunches(long count) {
        trace.omittedLaunches.addAndGet(count);
    }

    /** Reads a value, also of an event not yet published. */
    public long get(Column column, int event) {
        return trace.events.get(column, event);
    }

    /** How many events were added, published or not. */
    public int size() {
        return trace.events.added();
    }

    /** The id for {@link Column#NAME}. */
    public int string(String value) {
        return trace.strings.intern(value);
    }

    /** The id for {@link Column#LOCATION}. */
    public int location(SourceLocation value) {
        return trace.locations.intern(value);
    }

    /** The id for {@link Column#LANE}. */
    public int lane(Lane value) {
        return trace.lanes.intern(value);
    }

    /** A thread number that no recorded lane of this rank has yet. */
    public int newThread(int rank) {
        return threadsOfRank.merge(rank, 1, Integer::sum) - 1;
    }

    /** Declares which recorded thread a lane stands for. */
    public void describeLane(int lane, LaneSource source) {
        trace.sources.put(lane, source);
    }

    /** The id for {@link Column#FACT}. */
    public int fact(Fact value) {
        return trace.facts.intern(value);
    }

    /** Makes an error event stand for a failure: its fact, its name and, where known, its place and memory. */
    public void describe(int error, Failure failure) {
        set(Column.FACT, error, fact(failure));
        set(Column.NAME, error, string(failure.report()));
        if (failure.place() != null) {
            set(Column.LOCATION, error, location(failure.place()));
        }
        if (failure.access() != null) {
            boolean onHost =
                    failure.kind() == Failure.Kind.MAPPING_EXTENSION || failure.kind() == Failure.Kind.NOT_PRESENT;
            set(
                    onHost ? Column.HOST_ADDRESS : Column.DEVICE_ADDRESS,
                    error,
                    failure.access().address());
            set(Column.BYTES, error, failure.access().bytes());
        }
    }

    /** The id for {@link Column#KERNEL}. */
    public int kernel(TracedKernel value) {
        return trace.kernels.intern(value);
    }

    /** Replaces what is known of a kernel, as when a later line gives its name. */
    public void updateKernel(int id, TracedKernel value) {
        trace.kernels.replace(id, value);
    }

    /** Adds a text and returns its number for {@link TextPosition}. */
    public int addText(Text text) {
        return trace.texts.append(text);
    }

    /** Adds a recorded process and returns its number. */
    public int addRun(Run run) {
        return trace.runs.append(run);
    }

    /** Replaces what is known of a process. */
    public void updateRun(int number, Run run) {
        trace.runs.replace(number, run);
    }

    /** Adds an image that a recorded process registered. */
    public void addImage(EmbeddedImage image) {
        trace.images.append(image);
    }

    /** Adds to {@link Trace#samples()}. */
    public void addSample(Sample sample) {
        trace.samples.append(sample);
    }

    /** Keeps what is needed to run a launch again. */
    public void saveLaunch(int event, SavedLaunchBytes saved) {
        trace.savedLaunches.put(event, saved);
    }

    /** Keeps what is needed to run a launch of a real GPU again. */
    public void addCapture(int launch, Capture capture) {
        trace.captures.put(launch, capture);
        saveLaunch(launch, new SavedLaunchBytes(MemorySegment.NULL, MemorySegment.NULL));
    }

    /** Keeps what a launch on an AMD device was given. */
    public void addDispatch(int launch, Dispatch dispatch) {
        trace.dispatches.put(launch, dispatch);
    }

    /** Adds a sentence to {@link Trace#notices()}, once. */
    public void notice(String sentence) {
        trace.notices.intern(sentence);
    }

    /** Declares what {@link Trace#isInterrupted} tells; {@code sentence} says why, and becomes a notice. */
    public void markInterrupted(String sentence) {
        trace.interrupted = true;
        notice(sentence);
    }

    /** Declares that no real device ran the kernels; {@code sentence} says what did, and becomes a notice. */
    public void markSimulated(String sentence) {
        trace.simulated = true;
        notice(sentence);
    }

    /** Declares what {@link Trace#isTorn} tells; {@code sentence} becomes a notice. */
    public void markTorn(String sentence) {
        trace.torn = true;
        notice(sentence);
    }

    /** Declares that the source being read tells {@code aspect}. */
    public void tell(Aspect aspect) {
        trace.aspects.add(aspect);
    }

    /** Makes everything added so far visible to readers. */
    public void publish() {
        trace.events.publish();
        trace.revision.incrementAndGet();
    }
}
