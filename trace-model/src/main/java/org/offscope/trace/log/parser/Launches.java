package org.offscope.trace.log.parser;

import static org.offscope.trace.Events.NONE;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Fact;
import org.offscope.trace.log.token.CachedLocation;
import org.offscope.trace.log.token.CachedName;
import org.offscope.trace.log.token.LineRole;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Shape;

/**
 * One process's launches: one event for each, however many lines tell of it. In a log without launch lines, a target
 * region stands for its launch, which is placed where the lines show that the kernel has run.
 */
final class Launches {
    /** More regions than this are never in flight at once, so older ones have lost their launch lines. */
    private static final int MAX_WAITING = 1024;

    private static final int MANY_WAITING = 8;

    private static final int REMEMBERED = 128;

    private final EventWriter writer;
    private final Kernels kernels;
    private final LaunchLines launchLines;
    private final Deque<Waiting> regions = new ArrayDeque<>();
    private final Deque<Waiting> unnamed = new ArrayDeque<>();
    private final Map<String, Symbol> bySymbol = new HashMap<>();
    private final MentionCounter all = new MentionCounter(REMEMBERED);
    private final Set<Long> described = new HashSet<>();
    /** The region entered last, while it has no launch. */
    private @Nullable Waiting toInfer;

    /** Whether a region has ended without a launch line since the last such line, as in a run with another mask. */
    private boolean inQuietRun;

    private int lastInferred = NONE;
    private int last = NONE;
    private Shape ahead = Shape.UNKNOWN;

    /** A region that waits for its launch, or a launch that waits for its name. */
    private record Waiting(int event, int lane, @Nullable CachedLocation place) {
        boolean mayBeAt(int line) {
            return place == null || line == 0 || place.location().line() == line;
        }
    }

    /** What is kept of one kernel's name, so that a launch costs a single look-up. */
    private static final class Symbol {
        final MentionCounter counter = new MentionCounter(REMEMBERED);
        final KernelName name;
        private @Nullable CachedLocation firstPlace;
        private int kernel = NONE;

        Symbol(KernelName name) {
            this.name = name;
        }

        /** A name keeps its kernel, which only has something to gain from a first place. */
        int kernel(Kernels kernels, @Nullable CachedLocation place) {
            if (kernel == NONE || (firstPlace == null && place != null)) {
                kernel = kernels.named(name.symbol(), place);
                firstPlace = place;
            }
            return kernel;
        }
    }

    Launches(EventWriter writer, Kernels kernels, LaunchLines launchLines) {
        this.writer = writer;
        this.kernels = kernels;
        this.launchLines = launchLines;
    }

    /** A target region was entered, or a second line tells more of the one entered last. */
    void regionEntered(int event, int lane, Token.Region region) {
        if (!regions.isEmpty() && regions.getLast().event() == event) {
            regions.removeLast();
        }
        Waiting waiting = new Waiting(event, lane, region.place());
        addBounded(regions, waiting);
        if (region.lineRole() == LineRole.INFO) {
            toInfer = waiting;
        }
        if (region.place() != null) {
            writer.link(Column.KERNEL, event, kernels.at(region.place()));
        }
    }

    /** Whether the region entered last still lacks its launch. */
    boolean awaitsRun() {
        return toInfer != null;
    }

    /** The line being parsed undoes the mappings of the region entered last, or of another thread's. */
    void regionUnmaps() {
        inQuietRun |= toInfer != null && !launchLines.mayLag() && regions.size() == 1;
        kernelHasRun();
    }

    /** The line being parsed can only come after the kernel of the region entered last. */
    void kernelHasRun() {
        if (toInfer != null) {
            infer(toInfer);
        }
    }

    private void infer(Waiting region) {
        toInfer = null;
        if (infers()) {
            regions.removeLastOccurrence(region);
            lastInferred = addUnnamed(region.lane(), region.event(), region.place());
        }
    }

    private boolean infers() {
        return inQuietRun || !launchLines.exist();
    }

    /** The region entered last will never launch its kernel. */
    void regionFailed() {
        regions.pollLast();
        if (toInfer == null && lastInferred != NONE && infers()) {
            // Another thread's line was taken as a sign that this region's kernel had run.
            writer.builder().amend(Column.KIND, lastInferred, EventKind.NOTE.ordinal());
            writer.name(lastInferred, new CachedName("The region failed before its kernel started"));
            lastInferred = NONE;
        }
        toInfer = null;
    }

    void launched(Token.Launch launch, int lane) {
        writer.tell(Aspect.LAUNCHES);
        launchLines.see(launch);
        if (launch.lineRole() == LineRole.PLUGIN_CALL) {
            kernelHasRun();
        }
        String symbol = launch.symbol();
        int event;
        if (launch.lineRole() == LineRole.ONLY) {
            int kernel = symbol == null ? kernels.at(launch.place()) : kernels.named(symbol, launch.place());
            event = add(lane, NONE, kernel, launch.place());
        } else {
            int known = all.mention(launch.lineRole());
            event = symbol == null ? nameless(known, lane) : named(symbol, launch.lineRole(), lane);
        }
        if (event >= 0) {
            last = event;
            describe(event, lane, ahead);
            describe(event, lane, launch.shape());
        }
        ahead = Shape.UNKNOWN;
        if (launch.lineRole() != LineRole.PLUGIN_CALL) {
            toInfer = null;
            inQuietRun = false;
        }
    }

    void details(Token.Details details, int lane) {
        if (details.ahead()) {
            ahead = details.shape();
        } else if (last != NONE) {
            describe(last, lane, details.shape());
        }
    }

    /** Says so if many regions were entered that neither a line nor an inference gave a launch. */
    void settle() {
        kernelHasRun();
        if (regions.size() >= MANY_WAITING && !launchLines.mayLag() && launchLines.exist()) {
            writer.builder().notice(LogNotes.UNCOUNTED_REGIONS);
        }
    }

    private int nameless(int known, int lane) {
        if (known != MentionCounter.NEW) {
            return known;
        }
        Waiting region = regions.pollLast();
        return region == null ? addUnnamed(lane, NONE, null) : addUnnamed(lane, region.event(), region.place());
    }

    private int named(String text, LineRole lineRole, int lane) {
        Symbol symbol = bySymbol.get(text);
        if (symbol == null) {
            symbol = new Symbol(kernels.name(text));
            bySymbol.put(text, symbol);
        }
        int known = symbol.counter.mention(lineRole);
        if (known != MentionCounter.NEW) {
            return known;
        }
        int line = symbol.name.line();
        // An info line directly follows its own region, which launches inferred for an earlier run must not take.
        boolean ownRegion = !launchLines.mayLag() && toInfer != null && toInfer.mayBeAt(line);
        Waiting early = ownRegion || unnamed.isEmpty() ? null : take(unnamed.iterator(), line);
        int event;
        if (early != null) {
            launchLines.cameLate();
            event = early.event();
            writer.builder().amend(Column.KERNEL, event, symbol.kernel(kernels, early.place()));
        } else {
            Waiting region = take(regions.descendingIterator(), line);
            CachedLocation place = region == null ? null : region.place();
            event = add(lane, region == null ? NONE : region.event(), symbol.kernel(kernels, place), place);
            all.add(event);
        }
        symbol.counter.add(event);
        return event;
    }

    private static @Nullable Waiting take(Iterator<Waiting> candidates, int line) {
        while (candidates.hasNext()) {
            Waiting candidate = candidates.next();
            if (candidate.mayBeAt(line)) {
                candidates.remove();
                return candidate;
            }
        }
        return null;
    }

    private int addUnnamed(int lane, int region, @Nullable CachedLocation place) {
        int event = add(lane, region, kernels.at(place), place);
        all.add(event);
        addBounded(unnamed, new Waiting(event, lane, place));
        return event;
    }

    private static void addBounded(Deque<Waiting> queue, Waiting waiting) {
        if (queue.size() == MAX_WAITING) {
            queue.removeFirst();
        }
        queue.addLast(waiting);
    }

    private int add(int lane, int region, int kernel, @Nullable CachedLocation place) {
        int event = writer.add(EventKind.LAUNCH, lane, region);
        writer.link(Column.KERNEL, event, kernel);
        writer.place(event, place);
        if (region != NONE) {
            writer.link(Column.KERNEL, region, kernel);
        }
        return event;
    }

    private void describe(int event, int lane, Shape shape) {
        writer.put(Column.BLOCKS, event, shape.blocks());
        writer.put(Column.THREADS, event, shape.threads());
        writer.put(Column.REQUESTED_BLOCKS, event, shape.requestedBlocks());
        writer.put(Column.REQUESTED_THREADS, event, shape.requestedThreads());
        writer.put(Column.DURATION_NANOS, event, shape.nanos());
        // The launch line's word for the mode is surer than the number that follows it, whose meaning has changed.
        if (writer.builder().get(Column.DETAIL, event) < 0) {
            writer.put(Column.DETAIL, event, shape.mode());
        }
        Fact.Resources resources = shape.resources();
        if (resources != null && described.add(writer.builder().get(Column.KERNEL, event))) {
            noteResources(event, lane, resources);
        }
    }

    private void noteResources(int launch, int lane, Fact.Resources used) {
        String text = "Kernel resources: " + used.sgprs() + " SGPRs (" + used.sgprSpills() + " spilled), "
                + used.vgprs() + " VGPRs (" + used.vgprSpills() + " spilled), " + used.localBytes() + " B of LDS";
        int note = writer.note(lane, launch, new Token.Note(new CachedName(text), used));
        writer.put(Column.KERNEL, note, writer.builder().get(Column.KERNEL, launch));
        writer.put(Column.DETAIL, note, used.sgprSpills() + used.vgprSpills());
        writer.put(Column.BYTES, note, used.localBytes());
    }
}
