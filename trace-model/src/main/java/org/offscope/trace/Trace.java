package org.offscope.trace;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Everything known of one or more runs. Any thread may read it while its {@link TraceBuilder} adds to it. */
public final class Trace {
    final Events events = new Events();
    final IdTable<String> strings = new IdTable<>();
    final IdTable<SourceLocation> locations = new IdTable<>();
    final IdTable<Lane> lanes = new IdTable<>();
    final IdTable<TracedKernel> kernels = new IdTable<>();
    final IdTable<Text> texts = new IdTable<>();
    final IdTable<Run> runs = new IdTable<>();
    final IdTable<EmbeddedImage> images = new IdTable<>();
    final IdTable<Sample> samples = new IdTable<>();
    final IdTable<String> notices = new IdTable<>();
    final IdTable<Fact> facts = new IdTable<>();
    final Map<Integer, LaneSource> sources = new ConcurrentHashMap<>();
    final Set<Aspect> aspects = ConcurrentHashMap.newKeySet();
    final Set<String> descriptors = ConcurrentHashMap.newKeySet();
    final AtomicLong revision = new AtomicLong();

    final AtomicLong amendments = new AtomicLong();
    final AtomicLong omittedLaunches = new AtomicLong();

    final Map<Integer, Dispatch> dispatches = new ConcurrentHashMap<>();
    final Map<Integer, Capture> captures = new ConcurrentHashMap<>();
    final NavigableMap<Integer, SavedLaunchBytes> savedLaunches = new ConcurrentSkipListMap<>();

    volatile boolean torn;
    volatile boolean simulated;
    volatile boolean interrupted;

    Trace() {}

    /** The events. */
    public Events events() {
        return events;
    }

    /** Rises whenever something was published, so that a view can poll for changes. */
    public long revision() {
        return revision.get();
    }

    /** Rises in the rare case that a later line changed the kind, kernel, bytes or time of an event already published. */
    public long amendments() {
        return amendments.get();
    }

    /** Launches that a source counted but did not list, as a profile does with short ones. They have no events. */
    public long omittedLaunches() {
        return omittedLaunches.get();
    }

    /** Whether a name stands for a Fortran array descriptor, which the compiler maps beside the user's array. */
    public boolean isDescriptor(String name) {
        return descriptors.contains(name);
    }

    /** Whether something other than a real device ran the kernels. A notice says what. */
    public boolean isSimulated() {
        return simulated;
    }

    /** Whether a recording stops short of where its program would have, through no fault of the program. A notice says why. */
    public boolean isInterrupted() {
        return interrupted;
    }

    /** Whether host threads tore a log's lines, or somebody trimmed them, so that an event may stand under the wrong construct. */
    public boolean isTorn() {
        return torn;
    }

    /** Whether any source of this trace is able to tell {@code aspect}. */
    public boolean tells(Aspect aspect) {
        return aspects.contains(aspect);
    }

    /** The launches that the virtual device can run again, by event. */
    public NavigableMap<Integer, SavedLaunchBytes> savedLaunches() {
        return Collections.unmodifiableNavigableMap(savedLaunches);
    }

    /** Whether an event is a call that the virtual device's interpreter saw, rather than one that a runtime printed. */
    public boolean isInterpretedCall(int event) {
        return simulated
                && events.kind(event) == EventKind.CALL
                && events.get(Column.TEXT_POSITION, event) == Events.ABSENT;
    }

    /** The values of {@link Column#NAME}, by id. */
    public List<String> strings() {
        return strings;
    }

    /** The values of {@link Column#LOCATION}, by id. */
    public List<SourceLocation> locations() {
        return locations;
    }

    /** The values of {@link Column#LANE}, by id. */
    public List<Lane> lanes() {
        return lanes;
    }

    /** The values of {@link Column#KERNEL}, by id. Some may never have been launched. */
    public List<TracedKernel> kernels() {
        return kernels;
    }

    /** The logs and program output that events point into. */
    public List<Text> texts() {
        return texts;
    }

    /** The recorded processes; logs have none. */
    public List<Run> runs() {
        return runs;
    }

    /** The device images that the recorded processes registered. */
    public List<EmbeddedImage> images() {
        return images;
    }

    /** What {@code --contents} saw in buffers; empty for any other run. */
    public List<Sample> samples() {
        return samples;
    }

    /** Sentences on what the reader of this trace should know, such as that it was cut short. */
    public List<String> notices() {
        return notices;
    }

    /** An event's expression, signature or message. */
    public @Nullable String nameOf(int event) {
        return lookUp(strings, Column.NAME, event);
    }

    /** An event's place in the source. */
    public @Nullable SourceLocation locationOf(int event) {
        return lookUp(locations, Column.LOCATION, event);
    }

    /** The kernel of a launch, a target region or a fallback. */
    public @Nullable TracedKernel kernelOf(int event) {
        return lookUp(kernels, Column.KERNEL, event);
    }

    /** The values of {@link Column#FACT}, by id, and the facts that belong to no event. */
    public List<Fact> facts() {
        return facts;
    }

    /** What the source states about an error or a note. */
    public @Nullable Fact factOf(int event) {
        return lookUp(facts, Column.FACT, event);
    }

    /** The recorded thread behind an event; null if it comes from text. */
    public @Nullable LaneSource sourceOf(int event) {
        return sources.get(events.id(Column.LANE, event));
    }

    /** The address space that an event happened in. In logs, each rank has one. */
    public int addressSpaceOf(int event) {
        LaneSource source = sourceOf(event);
        return source != null ? source.addressSpace() : -2 - laneOf(event).rank();
    }

    /** Who did it. */
    public Lane laneOf(int event) {
        return lanes.get(events.id(Column.LANE, event));
    }

    /** The start of the line that told of an event. */
    public @Nullable TextPosition positionOf(int event) {
        long packed = events.get(Column.TEXT_POSITION, event);
        return packed == Events.ABSENT ? null : TextPosition.unpack(packed);
    }

    private <T> @Nullable T lookUp(List<T> table, Column column, int event) {
        int id = events.id(column, event);
        return id == Events.NONE ? null : table.get(id);
    }

    /** What a launch on an AMD device was given, where a recording has that. */
    public Optional<Dispatch> dispatchOf(int launch) {
        return Optional.ofNullable(dispatches.get(launch));
    }

    /** What a saved launch is made of, if it ran on a real GPU. Its {@link SavedLaunchBytes} are then empty. */
    public Optional<Capture> captureOf(int launch) {
        return Optional.ofNullable(captures.get(launch));
    }
}
