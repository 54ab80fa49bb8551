package org.offscope.trace.findings.rules;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Lane;
import org.offscope.trace.LaneSource;
import org.offscope.trace.MapType;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.memory.Buffer;

/** Data was unmapped, copied or used while a {@code nowait} construct that has it was unfinished. */
public final class MissingWait implements Detector.OfItems, Detector.OfMappings {
    private final RuleContext context;
    private final GccTasks gccTasks;
    private final Drafts overlapping;
    private final Drafts unordered;
    private final Drafts intruding;
    private final Map<Integer, Fact.Deferred> byRegion = new HashMap<>();
    private final NavigableSet<Integer> waits = new TreeSet<>();
    private final Set<Integer> exits = new HashSet<>();
    private final Queue<Fact.Deferred> unreached =
            new PriorityQueue<>(Comparator.comparingInt(Fact.Deferred::reachedAt));

    /** By process and host address, the item of a reached task that stays pending longest. */
    private final Map<Integer, NavigableMap<Long, Use>> uses = new HashMap<>();

    /** How many data regions hold each mapping. The runtime's own count has the tasks' references too. */
    private final Map<MappingLifetime, Holders> holders = new WeakHashMap<>();

    /** By lane. */
    private final Map<Integer, Integer> latestTargets = new TreeMap<>();

    private record Holders(int count, int lastRegion) {}

    /** Its task ended before event {@code end}, and the program may know that from {@code awaited} on. */
    private record Use(Fact.Deferred task, int item, int end, int awaited) {}

    MissingWait(RuleContext context) {
        this.context = context;
        gccTasks = new GccTasks(context.trace);
        overlapping = context.drafts(Rule.MISSING_WAIT);
        unordered = context.drafts(Rule.MISSING_WAIT);
        intruding = context.drafts(Rule.MISSING_WAIT);
        for (Fact fact : context.recorded ? List.copyOf(context.trace.facts()) : List.<Fact>of()) {
            if (fact instanceof Fact.TaskWait wait && wait.isExit()) {
                exits.add(wait.addressSpace());
            } else if (fact instanceof Fact.TaskWait wait) {
                waits.add(wait.at());
            } else if (fact instanceof Fact.Deferred task && task.region() < context.events.size()) {
                byRegion.put(task.region(), task);
                unreached.add(task);
            }
        }
    }

    @Override
    public void mapped(MappingLifetime lifetime) {
        if (!byRegion.isEmpty() && context.isIn(Construct.DATA_BEGIN, lifetime.origin())) {
            holders.put(lifetime, new Holders(1, regionOf(lifetime.origin())));
        }
    }

    private int regionOf(int event) {
        return context.events.id(Column.PARENT, event);
    }

    private int endOf(int region) {
        long span = context.events.get(Column.ENDED, region);
        return span == Events.ABSENT ? Integer.MAX_VALUE : region + (int) span;
    }

    @Override
    public void requested(int item, @Nullable MappingLifetime lifetime, RankState rank) {
        int region = regionOf(item);
        if (context.compared && context.isIn(Construct.TARGET, item)) {
            latestTargets.put(context.events.id(Column.LANE, item), region);
        } else if (context.compared
                && context.isIn(Construct.UPDATE, item)
                && (lifetime == null ? !isGlobal(item) : lifetime.ofKernel)) {
            findIntrusion(item);
        }
        if (lifetime != null && !byRegion.isEmpty()) {
            while (!unreached.isEmpty() && unreached.peek().reachedAt() <= region) {
                reach(unreached.remove());
            }
            boolean unmaps = unmaps(item, lifetime);
            long start = lifetime.buffer().hostAddress();
            uses
                    .getOrDefault(context.trace.addressSpaceOf(item), Collections.emptyNavigableMap())
                    .subMap(start, start + lifetime.buffer().bytes())
                    .values()
                    .stream()
                    .filter(use -> lifetime.origin() < use.task.reachedAt() && conflicts(use, item, lifetime, unmaps))
                    .findFirst()
                    .ifPresent(use -> judge(use, item, lifetime));
        }
    }

    private boolean isGlobal(int item) {
        LaneSource source = context.trace.sourceOf(item);
        Map.Entry<Long, LaneSource.Global> below =
                source == null ? null : source.globals().floorEntry(context.events.get(Column.HOST_ADDRESS, item));
        return below != null
                && context.events.get(Column.HOST_ADDRESS, item) - below.getKey()
                        < below.getValue().bytes();
    }

    /** Whether such an update copies anything depends on how far the other thread has got. */
    private void findIntrusion(int update) {
        long address = context.events.get(Column.HOST_ADDRESS, update);
        for (int target : latestTargets.values()) {
            if (update < endOf(target)
                    && context.trace.addressSpaceOf(target) == context.trace.addressSpaceOf(update)
                    && context.trace.laneOf(target).device()
                            == context.trace.laneOf(update).device()
                    && context.itemsOf(target).stream()
                            .anyMatch(item -> !context.typeOf(item).has(MapType.NOT_MAPPED)
                                    && Long.compareUnsigned(
                                                    address - context.events.get(Column.HOST_ADDRESS, item),
                                                    context.events.get(Column.BYTES, item))
                                            < 0)) {
                cite(
                        intruding,
                        update,
                        target,
                        new Buffer(null, Lane.UNKNOWN, address, context.events.get(Column.BYTES, update)));
            }
        }
    }

    private boolean unmaps(int item, MappingLifetime lifetime) {
        int step = context.isIn(Construct.DATA_BEGIN, item) ? 1 : context.isIn(Construct.DATA_END, item) ? -1 : 0;
        Holders now = holders.computeIfPresent(
                lifetime,
                (_, before) -> before.lastRegion == regionOf(item)
                        ? before
                        : new Holders(before.count + step, regionOf(item)));
        return step < 0
                && now != null
                && (now.count == 0 || context.typeOf(item).has(MapType.DELETE));
    }

    private void reach(Fact.Deferred task) {
        int end = task.reachedAt() == task.region() && context.usesGcc(task.region())
                ? gccTasks.endOf(task.region())
                : endOf(task.region());
        int awaited = task.thread() == Lane.UNKNOWN
                ? end
                : Math.max(end, Objects.requireNonNullElse(waits.ceiling(task.reachedAt()), Integer.MAX_VALUE));
        for (int item : context.itemsOf(task.region())) {
            if (!context.typeOf(item).has(MapType.NOT_MAPPED)) {
                uses.computeIfAbsent(context.trace.addressSpaceOf(item), _ -> new TreeMap<>())
                        .merge(
                                context.events.get(Column.HOST_ADDRESS, item),
                                new Use(task, item, end, awaited),
                                (one, other) -> one.awaited > other.awaited
                                                || (one.awaited == other.awaited && one.end >= other.end)
                                        ? one
                                        : other);
            }
        }
    }

    /** A copy of a part may well be of bytes that the kernel leaves alone, as in a halo exchange. A kernel that maps its input itself needs no mapping to stay. */
    private boolean conflicts(Use use, int item, MappingLifetime lifetime, boolean unmaps) {
        MapType type = context.typeOf(item);
        boolean isWhole =
                context.events.get(Column.BYTES, item) == lifetime.buffer().bytes();
        boolean onlyReads = context.isOneWay(use.item, MapType.TO) && context.events.get(Column.BYTES, use.item) > 0;
        if (context.isIn(Construct.UPDATE, use.item)) {
            return context.events.get(Column.BYTES, use.item)
                            == lifetime.buffer().bytes()
                    && (unmaps
                            || (context.isIn(Construct.TARGET, item)
                                    && context.typeOf(use.item).has(MapType.TO)));
        }
        return context.isIn(Construct.TARGET, use.item)
                && (unmaps
                        ? !onlyReads
                        : context.isIn(Construct.UPDATE, item) && isWhole && (type.has(MapType.TO) || !onlyReads));
    }

    /** GCC waits for a construct's dependences within its call, and may defer the construct past it. */
    private void judge(Use use, int item, MappingLifetime lifetime) {
        int region = regionOf(item);
        Fact.Deferred own = byRegion.get(region);
        if (own != null
                && (context.usesGcc(region)
                        || own.region() == use.task.region()
                        || own.reachedAt() < use.task.reachedAt())) {
            return;
        }
        if ((context.usesGcc(region) ? endOf(region) - 1 : region) < use.end) {
            cite(overlapping, item, use.task.region(), lifetime.buffer());
        } else if (own == null
                && region < use.awaited
                && context.trace.laneOf(region).thread() == use.task.thread()) {
            cite(unordered, item, use.task.region(), lifetime.buffer());
        }
    }

    private void cite(Drafts drafts, int item, int unfinished, Buffer buffer) {
        String name = context.trace.nameOf(item) != null ? context.trace.nameOf(item) : buffer.name();
        drafts.of(name, buffer.bytes(), item)
                .repeat(buffer.bytes())
                .in(context.trace.kernelOf(unfinished))
                .cite("Not waited for", unfinished)
                .cite("Went ahead", item);
    }

    /** A task that was to bring results back, and that the program ended without. Where its data went first, that is told instead. */
    private Stream<Finding> leftBehind() {
        Drafts drafts = context.drafts(Rule.MISSING_WAIT);
        boolean isExplained = overlapping.stream().findAny().isPresent()
                || unordered.stream().findAny().isPresent();
        for (Fact.Deferred task : isExplained ? List.<Fact.Deferred>of() : new TreeMap<>(byRegion).values()) {
            if (task.thread() != Lane.UNKNOWN
                    && waits.ceiling(task.reachedAt()) == null
                    && exits.contains(context.trace.addressSpaceOf(task.region()))) {
                context.itemsOf(task.region()).stream()
                        .filter(item -> context.typeOf(item).has(MapType.FROM))
                        .findFirst()
                        .ifPresent(item -> drafts.of(context.trace.nameOf(item), 0, item)
                                .repeat(context.events.get(Column.BYTES, item))
                                .cite("Not waited for", task.region()));
            }
        }
        return drafts.stream()
                .map(draft -> draft.finish(
                        Severity.ERROR,
                        Confidence.PROVEN,
                        "The program ended without ever waiting for this nowait construct, which copies " + draft.name()
                                + " back.",
                        "Put 'taskwait' before the host reads the results."));
    }

    @Override
    public Stream<Finding> findings() {
        String fix =
                "Put 'taskwait' before this construct, or give it and the nowait construct depend clauses on the data.";
        return Stream.of(
                        leftBehind(),
                        overlapping.stream()
                                .map(draft -> draft.finish(
                                        Severity.ERROR,
                                        Confidence.PROVEN,
                                        "This construct went ahead with " + draft.name()
                                                + " while a nowait construct that uses it was unfinished. The end of a data region waits for no task.",
                                        fix)),
                        unordered.stream()
                                .map(draft -> draft.finish(
                                        Severity.WARNING,
                                        Confidence.SUSPECTED,
                                        "This construct went ahead with " + draft.name()
                                                + " after a nowait construct that uses it, and nothing waited for that. In this run it happened to have ended.",
                                        fix)),
                        intruding.stream()
                                .map(
                                        draft -> draft.finish(
                                                Severity.ERROR,
                                                Confidence.PROVEN,
                                                "This update of " + draft.name()
                                                        + " came while another thread's target region, which alone maps it, was unfinished.",
                                                "Order the two threads with a barrier or depend clauses, and map the data in a 'target data' region around both.")))
                .flatMap(Function.identity());
    }
}
