package org.offscope.trace.findings.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Sample;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Transfer;
import org.offscope.trace.findings.scan.Wording;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Step;

/** The device changed a buffer, and the change never came back. */
public final class LostResult implements Detector.OfCopies, Detector.OfSkips, Detector.OfReleases, Detector.OfItems {
    private static final int LISTED = 4;

    private final RuleContext context;
    private final DroppedChanges dropped;
    private final Drafts leftBehind;
    private final Drafts neverAskedFor;
    private final Drafts ignoredFrom;

    /** The latest clause that asked for each buffer back and got nothing, until a copy makes up for it. */
    private final Map<Key, Skip> skips = new HashMap<>();

    /** The first few buffers that were sent and released while nothing had come back. */
    private final Map<String, Integer> oneWay = new LinkedHashMap<>();

    private record Key(int rank, long host) {}

    private record Skip(int item, RankState rank, long uses, boolean comparable) {}

    LostResult(RuleContext context) {
        this.context = context;
        dropped = new DroppedChanges(context);
        leftBehind = context.drafts(Rule.LOST_RESULT);
        neverAskedFor = context.drafts(Rule.LOST_RESULT);
        ignoredFrom = context.drafts(Rule.LOST_RESULT);
    }

    @Override
    public void requested(int item, @Nullable MappingLifetime lifetime, RankState rank) {
        // A declare target variable has no mapping. For a new mapping, the copy back removes this again.
        if (lifetime == null && !context.samples.isEmpty() && asksBack(item)) {
            skips.put(
                    new Key(rank.number, context.events.get(Column.HOST_ADDRESS, item)),
                    new Skip(item, rank, rank.uses, true));
        }
        if (lifetime != null && asksBack(item)) {
            lifetime.askedBack = true;
            lifetime.askedAsOutput |= context.isOneWay(item, MapType.FROM);
        }
        for (Sample lost : context.samples.of(item, Sample.Kind.LOST)) {
            if (lifetime == null || !lifetime.exposed) {
                dropped.add(item, lost, lifetime);
            }
        }
    }

    private boolean asksBack(int item) {
        MapType type = context.typeOf(item);
        return type.has(MapType.FROM) && !type.has(MapType.IMPLICIT) && !context.isIn(Construct.UPDATE, item);
    }

    @Override
    public void skipped(Step step, @Nullable MappingLifetime lifetime, RankState rank) {

        long host = step.buffer().hostAddress();
        if (step.kind() == Step.Kind.SKIPPED_FROM_DEVICE && host != Events.ABSENT && asksBack(step.item())) {
            if (lifetime != null
                    && (lifetime.passedOn || lifetime.holdsAsPointer(context.events.get(Column.BYTES, step.item())))) {
                skips.remove(new Key(rank.number, host));
                return;
            }
            boolean comparable = !context.samples.isEmpty() && (lifetime == null || lifetime.lastSent != Events.NONE);
            skips.put(new Key(rank.number, host), new Skip(step.item(), rank, rank.uses, comparable));
        }
    }

    @Override
    public void copied(Transfer transfer) {
        if (!transfer.toDevice() && !context.samples.isEmpty()) {
            dropped.cameBack(transfer);
        }
        if (!transfer.toDevice() && !skips.isEmpty()) {
            Buffer whole = transfer.lifetime() == null
                    ? transfer.range()
                    : transfer.lifetime().buffer();
            skips.remove(new Key(transfer.rank().number, whole.hostAddress()));
        }
    }

    @Override
    public void released(MappingLifetime lifetime, int event) {
        Skip skip = skips.isEmpty()
                ? null
                : skips.remove(new Key(lifetime.rank.number, lifetime.buffer().hostAddress()));
        if (skip != null && !lifetime.exposed) {
            suspect(skip);
        }
        if (!lifetime.rank.receivedAny
                && lifetime.lastSent != Events.NONE
                && !(lifetime.isUntouched() && context.trace.tells(Aspect.LAUNCHES))
                && oneWay.size() < LISTED) {
            oneWay.putIfAbsent(Wording.variable(lifetime.buffer()), lifetime.lastSent);
        }
    }

    /** Only a plain {@code from} says that the kernel writes, and a later kernel may have been the reader. */
    private void suspect(Skip skip) {
        if (!skip.comparable() && skip.uses() == skip.rank().uses && context.isOneWay(skip.item(), MapType.FROM)) {
            long bytes = context.events.get(Column.BYTES, skip.item());
            ignoredFrom
                    .of(context.trace.nameOf(skip.item()), bytes, skip.item())
                    .repeat(bytes)
                    .cite("Copied nothing back", skip.item());
        }
    }

    @Override
    public Stream<Finding> findings() {
        NavigableMap<Key, MappingLifetime> left =
                new TreeMap<>(Comparator.comparingInt(Key::rank).thenComparingLong(Key::host));
        context.ranks
                .values()
                .forEach(rank -> rank.lifetimes
                        .values()
                        .forEach(live ->
                                left.put(new Key(rank.number, live.buffer().hostAddress()), live)));
        context.samples.of(Events.NONE, Sample.Kind.LOST).forEach(lost -> lostAtExit(lost, left));
        skips.values().stream()
                .filter(skip -> context.ranToItsEnd(skip.rank()))
                .sorted(Comparator.comparingInt(Skip::item))
                .forEach(this::suspect);
        List<Finding> found = new ArrayList<>(dropped.findings().toList());
        leftBehind.stream().map(LostResult::endedWithout).forEach(found::add);
        neverAskedFor.stream().map(LostResult::leftOnDevice).forEach(found::add);
        if (context.trace.tells(Aspect.COPIES) && context.linesKeepOrder()) {
            ignoredFrom.stream().map(this::copiedNothing).forEach(found::add);
        }
        if (found.isEmpty()) {
            nothingCameBack().ifPresent(found::add);
        }
        return found.stream();
    }

    private static Finding endedWithout(Draft draft) {
        return draft.finish(
                Severity.ERROR,
                Confidence.PROVEN,
                "The device changed " + draft.name()
                        + ", and the program ended without the change coming back. A from clause copies only when the last reference goes, and never for a declare target variable.",
                "Copy it back with 'target update from' or map(always, from: ...), and give each 'enter data' its 'exit data'.");
    }

    private static Finding leftOnDevice(Draft draft) {
        return draft.finish(
                Severity.WARNING,
                Confidence.SUSPECTED,
                "The device changed " + draft.name()
                        + ", and the program ended without asking for it back. That is fine if the host does not need it.",
                "If the host reads it, give its 'enter data' an 'exit data' with map(from: ...) before that.");
    }

    private Finding copiedNothing(Draft draft) {
        return draft.finish(
                Severity.WARNING,
                Confidence.SUSPECTED,
                "map(from) copied nothing back for " + draft.name()
                        + ", because it stayed mapped, and no later construct copied it back or used it.",
                "Use map(always, from: ...) or 'target update from', or make the outermost mapping copy it back."
                        + context.howToProve());
    }

    /** A {@code declare target} variable may be the device's own, unless a clause asked for it back. */
    private void lostAtExit(Sample lost, NavigableMap<Key, MappingLifetime> left) {
        Skip skip = skips.get(new Key(lost.rank(), lost.hostAddress()));
        Optional<MappingLifetime> lifetime = Optional.ofNullable(
                        left.floorEntry(new Key(lost.rank(), lost.hostAddress())))
                .map(Map.Entry::getValue)
                .filter(live -> live.rank.number == lost.rank() && live.buffer().holds(lost.hostAddress()));
        int event = skip != null
                ? skip.item()
                : lifetime.map(MappingLifetime::origin).orElse(Events.NONE);
        if (event != Events.NONE && lifetime.filter(live -> live.exposed).isEmpty()) {
            (skip != null ? leftBehind : neverAskedFor)
                    .of(context.trace.nameOf(event), lost.bytes(), event)
                    .repeat(lost.bytes())
                    .cite(DroppedChanges.describe(lost), event);
        }
    }

    /** Without contents an input and a lost output look alike, so this lists the candidates and blames none. */
    private Optional<Finding> nothingCameBack() {
        boolean ranBlind =
                context.ranks.values().stream().allMatch(rank -> !rank.receivedAny && context.ranToItsEnd(rank));
        if (oneWay.isEmpty() || !ranBlind || context.compared) {
            return Optional.empty();
        }
        Draft draft = new Draft(
                Rule.LOST_RESULT,
                null,
                Step.placeOf(context.trace, oneWay.values().iterator().next()));
        oneWay.values().forEach(event -> draft.cite("Sent, never copied back", event));
        return Optional.of(draft.finish(
                Severity.NOTE,
                Confidence.SUSPECTED,
                "Nothing at all came back from the device. It was sent " + String.join(" and ", oneWay.keySet())
                        + (oneWay.size() < LISTED ? "" : ", and perhaps more")
                        + "; whichever of them a kernel writes to is lost, and whichever it only reads is fine.",
                "Map results from or tofrom." + context.howToProve()));
    }
}
