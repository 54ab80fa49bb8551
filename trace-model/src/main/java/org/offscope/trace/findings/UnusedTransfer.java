package org.offscope.trace.findings;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.memory.Buffer;

/** Bytes went to the device, and no kernel can have read them. */
final class UnusedTransfer implements Detector.OfCopies, Detector.OfReleases {
    private final Facts facts;
    private final Drafts unread;
    private final Drafts unreached;

    /** For each stay, the copies that no kernel has followed yet. */
    private final Map<Stay, Waiting> waiting = new HashMap<>();

    private record Waiting(long uses, Map<Buffer, Integer> copies) {}

    UnusedTransfer(Facts facts) {
        this.facts = facts;
        unread = facts.drafts(Rule.UNUSED_TRANSFER);
        unreached = facts.drafts(Rule.UNUSED_TRANSFER);
    }

    @Override
    public void copied(Transfer transfer) {
        Stay stay = transfer.stay();
        if (stay == null || stay.ofKernel || stay.exposed) {
            return;
        }
        // A target region's own copy is for its kernel; a copy back may be of what a library computed.
        if (!transfer.toDevice() || facts.isIn(Construct.TARGET, transfer.event())) {
            Waiting before = waiting.remove(stay);
            if (transfer.toDevice() && before != null && before.uses() == stay.rank.uses) {
                overwrite(before, transfer);
            }
            return;
        }
        Waiting since = waiting.get(stay);
        if (since == null || since.uses() != stay.rank.uses) {
            since = new Waiting(stay.rank.uses, new LinkedHashMap<>());
            waiting.put(stay, since);
        }
        overwrite(since, transfer);
        since.copies().put(unnamed(transfer.range()), transfer.event());
    }

    private void overwrite(Waiting since, Transfer transfer) {
        Integer earlier = since.copies().remove(unnamed(transfer.range()));
        if (earlier != null) {
            count(unread, earlier).cite("Overwritten", transfer.event());
        }
    }

    private static Buffer unnamed(Buffer range) {
        return new Buffer(null, range.rank(), range.hostAddress(), range.bytes());
    }

    @Override
    public void released(Stay stay, int event) {
        Waiting since = waiting.isEmpty() ? null : waiting.remove(stay);
        if (since != null && since.uses() == stay.rank.uses && !stay.exposed) {
            since.copies().values().forEach(copy -> count(unread, copy).cite("Released", event));
        } else if (stay.lastSent != Events.NONE && stay.lastReceived == Events.NONE && stay.isOutOfReach()) {
            count(unreached, stay.lastSent).cite("Released", event);
        }
    }

    private Draft count(Drafts drafts, int copy) {
        long bytes = facts.events.get(Column.BYTES, copy);
        return drafts.of(facts.trace.nameOf(copy), bytes, copy)
                .repeat(bytes)
                .addTimeOf(facts.trace, copy)
                .cite("Sent", copy);
    }

    @Override
    public Stream<Finding> findings() {
        if (!facts.trace.tells(Aspect.LAUNCHES) || !facts.linesKeepOrder()) {
            return Stream.empty();
        }
        String fix = "Drop this copy, or map it alloc.";
        return Stream.concat(
                unread.stream()
                        .map(draft -> draft.finish(
                                Waste.severity(draft),
                                Confidence.PROVEN,
                                "The device was sent " + draft.name()
                                        + ", which was overwritten or released before any kernel ran, "
                                        + Words.times(draft.count()) + ".",
                                fix + draft.saving())),
                unreached.stream()
                        .map(draft -> draft.finish(
                                Waste.severity(draft),
                                Confidence.SUSPECTED,
                                "The device was sent " + draft.name() + ", " + Words.times(draft.count())
                                        + ", but no kernel had it among its arguments.",
                                "Drop it from the map clause." + draft.saving())));
    }
}
