package org.offscope.trace.findings.scan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DeviceImage;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.LaneSource;
import org.offscope.trace.MapType;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.Rule;

/** What the rules share: the sources, and what the {@link Scan} has made of them. */
public final class RuleContext {
    private static final int SIGNAL_BASE = 128;
    private static final Set<Integer> FAULT_SIGNALS = Set.of(4, 5, 7, 8, 11);

    public final Trace trace;
    public final Events events;
    public final List<DeviceImage> images;
    public final SampleIndex samples;
    public final Map<Integer, RankState> ranks = new TreeMap<>();
    public final List<ReportedFailure> failures = new ArrayList<>();
    public final LaunchedKernels kernels;

    /** The events that are looked at; more may have arrived since. */
    int size;

    public final boolean recorded;

    /** Whether buffers were compared. */
    public final boolean compared;

    /** Whether the program is still running or was not seen to its end, so that what is open may yet be closed. */
    public final boolean running;

    private @Nullable RankState latest;

    public RuleContext(Trace trace, List<DeviceImage> images, boolean running) {
        this.trace = trace;
        this.events = trace.events();
        this.size = events.size();
        this.images = images;
        this.running = running || trace.isInterrupted();
        this.recorded = !trace.runs().isEmpty();
        this.compared = trace.tells(Aspect.CONTENTS);
        this.samples = new SampleIndex(trace);
        this.kernels = new LaunchedKernels(trace, images);
        for (Fact fact : recorded ? List.copyOf(trace.facts()) : List.<Fact>of()) {
            if (fact instanceof Fact.Crash crash && crash.event() < size) {
                rank(crash.rank()).crash = crash;
            }
        }
    }

    RankState rank(int number) {
        if (latest == null || latest.number != number) {
            latest = ranks.computeIfAbsent(number, this::newRank);
        }
        return latest;
    }

    private RankState newRank(int number) {
        RankState rank = new RankState(number);
        rank.kernelsReachOnlyArguments = recorded && trace.tells(Aspect.MAPPINGS);
        return rank;
    }

    /** Whether a rank died of a fault that one of its open kernels may have caused. Only the host plugin's kernels can. */
    public boolean mayHaveCrashedInKernel(RankState rank) {
        if (rank.failed || rank.openLaunches.isEmpty() || !FAULT_SIGNALS.contains(signalOf(rank))) {
            return false;
        }
        return rank.crash != null ? rank.crash.code() != Fact.Crash.Code.HOST : !trace.isSimulated();
    }

    public boolean lastLaunchWasCaptured() {
        var saved = trace.savedLaunches();
        int end = events.size();
        return !saved.isEmpty()
                && trace.captureOf(saved.lastKey()).isPresent()
                && events.find(EventKind.mask(EventKind.LAUNCH), saved.lastKey() + 1, end) >= end;
    }

    /** A sentence on how to prove a suspicion, or nothing for whoever has done that. */
    public String howToProve() {
        return compared ? "" : " To be sure, run 'offscope record --contents' and check the recording.";
    }

    public Drafts drafts(Rule rule) {
        return new Drafts(rule, trace);
    }

    /** Whether a recorded event is of GCC's runtime. */
    public boolean usesGcc(int event) {
        LaneSource source = trace.sourceOf(event);
        return source != null && source.mergesVariables();
    }

    /** A map item's type. */
    public MapType typeOf(int item) {
        long bits = item == Events.NONE ? Events.ABSENT : events.get(Column.DETAIL, item);
        return new MapType(bits == Events.ABSENT ? 0 : bits);
    }

    /** Whether the user wrote this item with exactly one direction, {@link MapType#TO} or {@link MapType#FROM}. */
    public boolean isOneWay(int item, long direction) {
        return (typeOf(item).bits() & (MapType.TO | MapType.FROM | MapType.IMPLICIT)) == direction;
    }

    /** Whether an event happened directly in a construct of that kind. */
    public boolean isIn(Construct construct, int event) {
        int parent = event == Events.NONE ? Events.NONE : events.id(Column.PARENT, event);
        return parent != Events.NONE
                && events.get(Column.DETAIL, parent) == construct.ordinal()
                && events.kind(parent) == EventKind.REGION;
    }

    /** The map items of a region, which follow it directly unless threads tore the log. */
    public List<Integer> itemsOf(int region) {
        List<Integer> items = new ArrayList<>();
        for (int event = region + 1; region != Events.NONE && event < size; event++) {
            if (events.kind(event) != EventKind.MAP_ITEM || events.id(Column.PARENT, event) != region) {
                break;
            }
            items.add(event);
        }
        return items;
    }

    /** Whether the order of a log's lines says which construct each belongs to. */
    public boolean linesKeepOrder() {
        return !trace.isTorn();
    }

    /** The signal that ended a recorded rank, or 0. After an interruption it says nothing of what was left open. */
    public int signalOf(RankState rank) {
        if (trace.isInterrupted()) {
            return 0;
        }
        int status = trace.runs().stream()
                .filter(run -> run.rank() == rank.number)
                .mapToInt(run -> run.exitStatus().orElse(0))
                .max()
                .orElse(0);
        return status > SIGNAL_BASE && status <= SIGNAL_BASE + 64 ? status - SIGNAL_BASE : 0;
    }

    /** Whether nothing says that a rank is still running or was cut off, so that what it left undone stays undone. */
    public boolean ranToItsEnd(RankState rank) {
        return !running && !rank.failed && rank.openRegions.isEmpty() && signalOf(rank) == 0 && !logStopsInKernel(rank);
    }

    /** Whether a log has nothing after a rank's last launch, although that launch's region had lines yet to print. */
    public boolean logStopsInKernel(RankState rank) {
        int launch = rank.lastLaunch;
        int region = launch == Events.NONE ? Events.NONE : events.id(Column.PARENT, launch);
        if (recorded || launch == Events.NONE) {
            return false;
        }
        for (int event = launch + 1; event < size; event++) {
            EventKind kind = events.kind(event);
            boolean fromKernel = kind == EventKind.CALL || kind == EventKind.NOTE || kind == EventKind.NOT_UNDERSTOOD;
            if (!fromKernel && trace.laneOf(event).rank() == rank.number) {
                return false;
            }
        }
        return region != Events.NONE && owesLines(region, launch);
    }

    private boolean owesLines(int region, int launch) {
        Set<Long> wantedBack = new HashSet<>();
        for (int event = region + 1; event < launch; event++) {
            long bytes = events.get(Column.BYTES, event);
            boolean owes = events.id(Column.PARENT, event) == region
                    && switch (events.kind(event)) {
                        case ALLOCATE -> true;
                        case MAPPING_FOUND -> events.get(Column.DETAIL, event) > 0;
                        case COPY_TO_DEVICE -> wantedBack.contains(bytes);
                        default -> false;
                    };
            if (owes) {
                return true;
            } else if (events.kind(event) == EventKind.MAP_ITEM && typeOf(event).has(MapType.FROM)) {
                wantedBack.add(bytes);
            }
        }
        return false;
    }

    /** The failures that one rule explains. */
    public Stream<ReportedFailure> failuresOf(Rule rule) {
        return failures.stream().filter(failure -> failure.rule() == rule);
    }
}
