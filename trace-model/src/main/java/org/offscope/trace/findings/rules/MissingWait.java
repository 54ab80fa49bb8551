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
        if (lifetime == null) {
            return;
        }
        int region = regionOf(item);
        if (lifetime.ofKernel
                && context.compared
                && context.isIn(Construct.UPDATE, item)
                && region < endOf(regionOf(lifetime.origin()))) {
            cite(intruding, item, regionOf(lifetime.origin()), lifetime);
        } else if (!byRegion.isEmpty()) {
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
        int end = task.reachedAt() == task.region() && usesGcc(task.region())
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

    private boolean usesGcc(int event) {
        return context.trace.sourceOf(event) instanceof LaneSource source && source.mergesVariables();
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
                && (usesGcc(region) || own.region() == use.task.region() || own.reachedAt() < use.task.reachedAt())) {
            return;
        }
        if ((usesGcc(region) ? endOf(region) - 1 : region) < use.end) {
            cite(overlapping, item, use.task.region(), lifetime);
        } else if (own == null
                && region < use.awaited
                && context.trace.laneOf(region).thread() == use.task.thread()) {
            cite(unordered, item, use.task.region(), lifetime);
        }
    }

    private void cite(Drafts drafts, int item, int unfinished, MappingLifetime lifetime) {
        String name = context.trace.nameOf(item) != null
                ? context.trace.nameOf(item)
                : lifetime.buffer().name();
        drafts.of(name, lifetime.buffer().bytes(), item)
                .repeat(lifetime.buffer().bytes())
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
                                                "This update copied " + draft.name()
                                                        + " while another thread's target region, which alone had it mapped, was unfinished.",
                                                "Order the two threads with a barrier or depend clauses, and map the data in a 'target data' region around both.")))
                .flatMap(Function.identity());
    }
}
