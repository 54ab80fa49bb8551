package org.offscope.trace.findings;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Sample;
import org.offscope.trace.Units;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Step;

/** A {@code map(to)} copied nothing, and a kernel then ran on data that the host had moved on from. */
final class SkippedCopy
        implements Detector.OfLaunches, Detector.OfCopies, Detector.OfSkips, Detector.OfReleases, Detector.OfItems {
    private static final String FIX = "Add 'target update to' after the host writes it, or use map(always, to: ...).";

    /** A kernel that names an object maps all of it, also the counters that only the host reads. */
    private static final long FIELD_BYTES = 16;

    private final Facts facts;
    private final Drafts proven;
    private final Drafts fields;
    private final Drafts neverFilled;

    /** Skips that a copy may still make up for before the next kernel. */
    private final List<Skip> pending = new ArrayList<>();

    private record Skip(
            int item,
            Buffer range,
            @Nullable Stay stay,
            @Nullable Sample sample) {}

    SkippedCopy(Facts facts) {
        this.facts = facts;
        proven = facts.drafts(Rule.SKIPPED_COPY);
        fields = facts.drafts(Rule.SKIPPED_COPY);
        neverFilled = facts.drafts(Rule.SKIPPED_COPY);
    }

    @Override
    public void asked(int item, @Nullable Stay stay, Rank rank) {
        // What a kernel has filled is newer than whatever the host did to its copy before.
        if (stay != null && stay.filledOnDevice) {
            return;
        }
        for (Sample stale : facts.samples.of(item, Sample.Kind.STALE)) {
            pending.add(new Skip(
                    item,
                    new Buffer(facts.trace.nameOf(item), rank.number, stale.hostAddress(), stale.bytes()),
                    stay,
                    stale));
        }
    }

    @Override
    public void skipped(Step step, @Nullable Stay stay, Rank rank) {
        boolean empty = stay != null
                && stay.lastSent == Events.NONE
                && stay.isUntouched()
                && !stay.holdsAsPointer(facts.events.get(Column.BYTES, step.item()));
        if (empty
                && facts.samples.isEmpty()
                && step.kind() == Step.Kind.SKIPPED_TO_DEVICE
                && facts.isOneWay(step.item(), MapType.TO)
                && !facts.isIn(Construct.UPDATE, step.item())) {
            pending.add(new Skip(step.item(), step.buffer(), stay, null));
        }
    }

    @Override
    public void copied(Transfer transfer) {
        if (transfer.toDevice() && !pending.isEmpty()) {
            Buffer sent = transfer.range();
            pending.removeIf(skip -> skip.range().rank() == sent.rank()
                    && (skip.range().holds(sent.hostAddress())
                            || sent.holds(skip.range().hostAddress())));
        }
    }

    @Override
    public void released(Stay stay, int event) {
        if (!pending.isEmpty()) {
            pending.removeIf(skip -> stay.equals(skip.stay()));
        }
    }

    @Override
    public void launched(int event, Rank rank) {
        if (pending.isEmpty()) {
            return;
        }
        for (Skip skip : pending) {
            if (skip.range().rank() == rank.number && (skip.stay() == null || !skip.stay().exposed)) {
                confirm(skip, event);
            }
        }
        pending.removeIf(skip -> skip.range().rank() == rank.number);
    }

    private void confirm(Skip skip, int launch) {
        Sample stale = skip.sample();
        String role = stale == null
                ? "Copied nothing"
                : "Copied nothing, with " + Units.count(stale.value(), "byte", "bytes")
                        + " newer on the host, the first at offset " + Units.count(stale.offset());
        boolean field =
                stale != null && stale.value() <= FIELD_BYTES && stale.value() < stale.bytes() / 2 && isImplicit(skip);
        Drafts compared = field ? fields : proven;
        (stale == null ? neverFilled : compared)
                .of(facts.trace.nameOf(skip.item()), skip.range().bytes(), skip.item())
                .repeat(skip.range().bytes())
                .cite(role, skip.item())
                .cite(
                        "Already mapped",
                        skip.stay() == null ? Events.NONE : skip.stay().origin())
                .cite("The kernel that ran next", launch);
    }

    /** GCC does not mark its map of {@code this} as implicit, but lists the object's pointers with it, as items of no size. */
    private boolean isImplicit(Skip skip) {
        return facts.typeOf(skip.item()).has(MapType.IMPLICIT)
                || facts.itemsOf(facts.events.id(Column.PARENT, skip.item())).stream()
                        .anyMatch(item -> skip.range().name() == null
                                && facts.events.get(Column.BYTES, item) == 0
                                && skip.range().holds(facts.events.get(Column.HOST_ADDRESS, item)));
    }

    @Override
    public Stream<Finding> findings() {
        Stream<Finding> stale = proven.stream()
                .map(draft -> draft.finish(
                        Severity.ERROR,
                        Confidence.PROVEN,
                        "The host had newer values of " + draft.name() + ", but this map copied nothing, "
                                + Words.times(draft.count())
                                + ", because it was already on the device. The kernel ran on the old ones.",
                        FIX));
        Stream<Finding> empty = neverFilled.stream()
                .filter(_ -> facts.trace.tells(Aspect.COPIES) && facts.linesKeepOrder())
                .map(draft -> draft.finish(
                        Severity.WARNING,
                        Confidence.SUSPECTED,
                        "map(to) copied nothing for " + draft.name()
                                + ", because it was already mapped, and nothing had filled the device's copy before the kernel ran.",
                        FIX + Words.PROVE));
        Stream<Finding> partly = fields.stream()
                .map(draft -> draft.finish(
                        Severity.NOTE,
                        Confidence.PROVEN,
                        "The host changed a few bytes of " + draft.name()
                                + ", and its implicit map copied nothing. That is harmless if the kernel does not read them.",
                        FIX));
        return Stream.of(stale, partly, empty).flatMap(Function.identity());
    }
}
