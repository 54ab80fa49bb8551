package org.offscope.trace.findings.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Sample;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Transfer;
import org.offscope.trace.findings.scan.Wording;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Step;

/** A {@code map(to)} copied nothing, and a kernel then ran on data that the host had moved on from. */
public final class SkippedCopy
        implements Detector.OfLaunches, Detector.OfCopies, Detector.OfSkips, Detector.OfReleases, Detector.OfItems {
    private static final String FIX = "Add 'target update to' after the host writes it, or use map(always, to: ...).";

    /** A kernel that names an object maps all of it, also the counters that only the host reads. */
    private static final long FIELD_BYTES = 16;

    private final RuleContext context;
    private final Drafts proven;
    private final Drafts fields;
    private final Drafts neverFilled;

    /** Skips that a copy may still make up for before the next kernel, by their mapping or else their rank. */
    private final Map<Object, List<Skip>> pending = new LinkedHashMap<>();
    /** By construct, where its items of no size point. It is filled as needed. */
    private final Map<Integer, NavigableSet<Long>> pointers = new HashMap<>();

    private record Skip(
            int item,
            Buffer range,
            @Nullable MappingLifetime lifetime,
            @Nullable Sample sample) {}

    SkippedCopy(RuleContext context) {
        this.context = context;
        proven = context.drafts(Rule.SKIPPED_COPY);
        fields = context.drafts(Rule.SKIPPED_COPY);
        neverFilled = context.drafts(Rule.SKIPPED_COPY);
    }

    @Override
    public void requested(int item, @Nullable MappingLifetime lifetime, RankState rank) {
        // What a kernel has filled is newer than whatever the host did to its copy before.
        if (lifetime != null && lifetime.filledOnDevice) {
            return;
        }
        for (Sample stale : context.samples.of(item, Sample.Kind.STALE)) {
            add(new Skip(
                    item,
                    new Buffer(context.trace.nameOf(item), rank.number, stale.hostAddress(), stale.bytes()),
                    lifetime,
                    stale));
        }
    }

    @Override
    public void skipped(Step step, @Nullable MappingLifetime lifetime, RankState rank) {
        boolean empty = lifetime != null
                && lifetime.lastSent == Events.NONE
                && lifetime.isUntouched()
                && !lifetime.holdsAsPointer(context.events.get(Column.BYTES, step.item()));
        if (empty
                && context.samples.isEmpty()
                && step.kind() == Step.Kind.SKIPPED_TO_DEVICE
                && context.isOneWay(step.item(), MapType.TO)
                && !context.isIn(Construct.UPDATE, step.item())) {
            add(new Skip(step.item(), step.buffer(), lifetime, null));
        }
    }

    private void add(Skip skip) {
        pending.computeIfAbsent(key(skip.lifetime(), skip.range()), _ -> new ArrayList<>())
                .add(skip);
    }

    private static Object key(@Nullable MappingLifetime lifetime, Buffer range) {
        return lifetime != null ? lifetime : range.rank();
    }

    @Override
    public void copied(Transfer transfer) {
        Buffer sent = transfer.range();
        List<Skip> skips =
                transfer.toDevice() && !pending.isEmpty() ? pending.get(key(transfer.lifetime(), sent)) : null;
        if (skips != null) {
            skips.removeIf(skip -> skip.range().holds(sent.hostAddress())
                    || sent.holds(skip.range().hostAddress()));
        }
    }

    @Override
    public void released(MappingLifetime lifetime, int event) {
        if (!pending.isEmpty()) {
            pending.remove(lifetime);
        }
    }

    @Override
    public void launched(int event, RankState rank) {
        if (pending.isEmpty()) {
            return;
        }
        pending.values().stream()
                .flatMap(List::stream)
                .filter(skip ->
                        skip.range().rank() == rank.number && (skip.lifetime() == null || !skip.lifetime().exposed))
                .forEach(skip -> confirm(skip, event));
        pending.values()
                .removeIf(skips -> skips.isEmpty() || skips.getFirst().range().rank() == rank.number);
        pointers.clear();
    }

    private void confirm(Skip skip, int launch) {
        Sample stale = skip.sample();
        String role = stale == null
                ? "Copied nothing"
                : "Copied nothing, with " + Units.count(stale.value(), "byte", "bytes")
                        + " newer on the host, the first at offset " + Units.count(stale.offset());
        boolean field =
                stale != null && stale.value() <= FIELD_BYTES && stale.value() < stale.bytes() / 2 && isImplicit(skip);
        // The sanitizer tells whether the kernel read those bytes, unless GCC has merged their copy with others.
        boolean isChecked = context.trace.tells(Aspect.ACCESSES) && !context.usesGcc(launch);
        Drafts compared = field || isChecked ? fields : proven;
        (stale == null ? neverFilled : compared)
                .of(context.trace.nameOf(skip.item()), skip.range().bytes(), skip.item())
                .repeat(skip.range().bytes())
                .cite(role, skip.item())
                .cite(
                        "Already mapped",
                        skip.lifetime() == null ? Events.NONE : skip.lifetime().origin())
                .cite("The kernel that ran next", launch);
    }

    /** GCC does not mark its map of {@code this} as implicit, but lists the object's pointers with it, as items of no size. */
    private boolean isImplicit(Skip skip) {
        Long pointer = pointers.computeIfAbsent(context.events.id(Column.PARENT, skip.item()), this::pointersOf)
                .ceiling(skip.range().hostAddress());
        return context.typeOf(skip.item()).has(MapType.IMPLICIT)
                || (skip.range().name() == null
                        && pointer != null
                        && skip.range().holds(pointer));
    }

    private NavigableSet<Long> pointersOf(int region) {
        return context.itemsOf(region).stream()
                .filter(item -> context.events.get(Column.BYTES, item) == 0)
                .map(item -> context.events.get(Column.HOST_ADDRESS, item))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    @Override
    public Stream<Finding> findings() {
        Stream<Finding> stale = proven.stream()
                .map(draft -> draft.finish(
                        Severity.ERROR,
                        Confidence.PROVEN,
                        "The host had newer values of " + draft.name() + ", but this map copied nothing, "
                                + Wording.times(draft.count())
                                + ", because it was already on the device. The kernel ran on the old ones.",
                        FIX));
        Stream<Finding> empty = neverFilled.stream()
                .filter(_ -> context.trace.tells(Aspect.COPIES) && context.linesKeepOrder())
                .map(draft -> draft.finish(
                        Severity.WARNING,
                        Confidence.SUSPECTED,
                        "map(to) copied nothing for " + draft.name()
                                + ", because it was already mapped, and nothing had filled the device's copy before the kernel ran.",
                        FIX + context.howToProve()));
        Stream<Finding> partly = fields.stream()
                .map(draft -> draft.finish(
                        Severity.NOTE,
                        Confidence.PROVEN,
                        "The host changed some bytes of " + draft.name()
                                + ", and its map copied nothing. That is harmless if the kernel does not read them.",
                        FIX));
        return Stream.of(stale, partly, empty).flatMap(Function.identity());
    }
}
