package org.offscope.trace.findings;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Sample;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Step;

/** The device changed a buffer, and the change never came back. */
final class LostResult implements Detector.OfCopies, Detector.OfSkips, Detector.OfReleases, Detector.OfItems {
    private static final int LISTED = 4;

    private final Facts facts;
    private final DroppedChanges dropped;
    private final Drafts leftBehind;
    private final Drafts ignoredFrom;

    /** The latest clause that asked for each buffer back and got nothing, until a copy makes up for it. */
    private final Map<Key, Skip> skips = new HashMap<>();

    /** The first few buffers that were sent and released while nothing had come back. */
    private final Map<String, Integer> oneWay = new LinkedHashMap<>();

    private record Key(int rank, long host) {}

    private record Skip(int item, Rank rank, long uses, boolean comparable) {}

    LostResult(Facts facts) {
        this.facts = facts;
        dropped = new DroppedChanges(facts);
        leftBehind = facts.drafts(Rule.LOST_RESULT);
        ignoredFrom = facts.drafts(Rule.LOST_RESULT);
    }

    @Override
    public void asked(int item, @Nullable Stay stay, Rank rank) {
        // A declare target variable has no stay. For a new mapping, the copy back removes this again.
        if (stay == null && !facts.samples.isEmpty() && asksBack(item)) {
            skips.put(
                    new Key(rank.number, facts.events.get(Column.HOST_ADDRESS, item)),
                    new Skip(item, rank, rank.uses, true));
        }
        if (stay != null && asksBack(item)) {
            stay.askedBack = true;
        }
        for (Sample lost : facts.samples.of(item, Sample.Kind.LOST)) {
            if (stay == null || !stay.exposed) {
                dropped.add(item, lost, stay);
            }
        }
    }

    private boolean asksBack(int item) {
        MapType type = facts.typeOf(item);
        return type.has(MapType.FROM) && !type.has(MapType.IMPLICIT) && !facts.isIn(Construct.UPDATE, item);
    }

    @Override
    public void skipped(Step step, @Nullable Stay stay, Rank rank) {

        long host = step.buffer().hostAddress();
        if (step.kind() == Step.Kind.SKIPPED_FROM_DEVICE && host != Events.ABSENT && asksBack(step.item())) {
            if (stay != null && (stay.passedOn || stay.holdsAsPointer(facts.events.get(Column.BYTES, step.item())))) {
                skips.remove(new Key(rank.number, host));
                return;
            }
            boolean comparable = !facts.samples.isEmpty() && (stay == null || stay.lastSent != Events.NONE);
            skips.put(new Key(rank.number, host), new Skip(step.item(), rank, rank.uses, comparable));
        }
    }

    @Override
    public void copied(Transfer transfer) {
        if (!transfer.toDevice() && !facts.samples.isEmpty()) {
            dropped.cameBack(transfer);
        }
        if (!transfer.toDevice() && !skips.isEmpty()) {
            Buffer whole =
                    transfer.stay() == null ? transfer.range() : transfer.stay().buffer();
            skips.remove(new Key(transfer.rank().number, whole.hostAddress()));
        }
    }

    @Override
    public void released(Stay stay, int event) {
        Skip skip = skips.isEmpty()
                ? null
                : skips.remove(new Key(stay.rank.number, stay.buffer().hostAddress()));
        if (skip != null && !stay.exposed) {
            suspect(skip);
        }
        if (!stay.rank.receivedAny
                && stay.lastSent != Events.NONE
                && !(stay.isUntouched() && facts.trace.tells(Aspect.LAUNCHES))
                && oneWay.size() < LISTED) {
            oneWay.putIfAbsent(Words.variable(stay.buffer()), stay.lastSent);
        }
    }

    /** Only a plain {@code from} says that the kernel writes, and a later kernel may have been the reader. */
    private void suspect(Skip skip) {
        if (!skip.comparable() && skip.uses() == skip.rank().uses && facts.isOneWay(skip.item(), MapType.FROM)) {
            long bytes = facts.events.get(Column.BYTES, skip.item());
            ignoredFrom
                    .of(facts.trace.nameOf(skip.item()), bytes, skip.item())
                    .repeat(bytes)
                    .cite("Copied nothing back", skip.item());
        }
    }

    @Override
    public Stream<Finding> findings() {
        facts.samples.of(Events.NONE, Sample.Kind.LOST).forEach(this::lostAtExit);
        skips.values().stream()
                .filter(skip -> facts.ranToItsEnd(skip.rank()))
                .sorted(Comparator.comparingInt(Skip::item))
                .forEach(this::suspect);
        List<Finding> found = new ArrayList<>(dropped.findings().toList());
        leftBehind.stream().map(LostResult::endedWithout).forEach(found::add);
        if (facts.trace.tells(Aspect.COPIES) && facts.linesKeepOrder()) {
            ignoredFrom.stream().map(LostResult::copiedNothing).forEach(found::add);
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

    private static Finding copiedNothing(Draft draft) {
        return draft.finish(
                Severity.WARNING,
                Confidence.SUSPECTED,
                "map(from) copied nothing back for " + draft.name()
                        + ", because it stayed mapped, and no later construct copied it back or used it.",
                "Use map(always, from: ...) or 'target update from', or make the outermost mapping copy it back."
                        + Words.PROVE);
    }

    /** A {@code declare target} variable may be the device's own, unless a clause asked for it back. */
    private void lostAtExit(Sample lost) {
        Skip skip = skips.get(new Key(lost.rank(), lost.hostAddress()));
        Optional<Stay> stay = facts.rank(lost.rank()).stays.values().stream()
                .filter(live -> live.buffer().holds(lost.hostAddress()))
                .findFirst();
        int event = skip != null ? skip.item() : stay.map(Stay::origin).orElse(Events.NONE);
        if (event != Events.NONE && stay.filter(live -> live.exposed).isEmpty()) {
            leftBehind
                    .of(facts.trace.nameOf(event), lost.bytes(), event)
                    .repeat(lost.bytes())
                    .cite(DroppedChanges.describe(lost), event);
        }
    }

    /** Without contents an input and a lost output look alike, so this lists the candidates and blames none. */
    private Optional<Finding> nothingCameBack() {
        boolean ranBlind = facts.ranks.values().stream().allMatch(rank -> !rank.receivedAny && facts.ranToItsEnd(rank));
        if (oneWay.isEmpty() || !ranBlind || !facts.samples.isEmpty()) {
            return Optional.empty();
        }
        Draft draft = new Draft(
                Rule.LOST_RESULT,
                null,
                Step.placeOf(facts.trace, oneWay.values().iterator().next()));
        oneWay.values().forEach(event -> draft.cite("Sent, never copied back", event));
        return Optional.of(draft.finish(
                Severity.NOTE,
                Confidence.SUSPECTED,
                "Nothing at all came back from the device. It was sent " + String.join(" and ", oneWay.keySet())
                        + (oneWay.size() < LISTED ? "" : ", and perhaps more")
                        + "; whichever of them a kernel writes to is lost, and whichever it only reads is fine.",
                "Map results from or tofrom." + Words.PROVE));
    }
}
