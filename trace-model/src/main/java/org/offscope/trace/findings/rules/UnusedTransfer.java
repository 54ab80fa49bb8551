package org.offscope.trace.findings.rules;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Transfer;
import org.offscope.trace.findings.scan.Wording;
import org.offscope.trace.memory.Buffer;

/** Bytes went to the device, and no kernel can have read them. */
public final class UnusedTransfer implements Detector.OfCopies, Detector.OfReleases {
    private final RuleContext context;
    private final Drafts unread;
    private final Drafts unreached;

    /** For each mapping, the copies that no kernel has followed yet. */
    private final Map<MappingLifetime, Waiting> waiting = new HashMap<>();

    /** The places of which a kernel did follow some copy. The last round of a loop there is not worth a finding. */
    private final Set<Draft> followed = new HashSet<>();

    private record Waiting(long uses, Map<Buffer, Integer> copies) {}

    UnusedTransfer(RuleContext context) {
        this.context = context;
        unread = context.drafts(Rule.UNUSED_TRANSFER);
        unreached = context.drafts(Rule.UNUSED_TRANSFER);
    }

    @Override
    public void copied(Transfer transfer) {
        MappingLifetime lifetime = transfer.lifetime();
        if (lifetime == null || lifetime.ofKernel || lifetime.exposed) {
            return;
        }
        // A target region's own copy is for its kernel; a copy back may be of what a library computed.
        if (!transfer.toDevice() || context.isIn(Construct.TARGET, transfer.event())) {
            Waiting before = waiting.remove(lifetime);
            if (transfer.toDevice() && before != null && before.uses() == lifetime.rank.uses) {
                overwrite(before, transfer);
            }
            return;
        }
        Waiting since = waiting.get(lifetime);
        if (since == null || since.uses() != lifetime.rank.uses) {
            if (since != null) {
                since.copies().values().forEach(copy -> followed.add(draftOf(unread, copy)));
            }
            since = new Waiting(lifetime.rank.uses, new LinkedHashMap<>());
            waiting.put(lifetime, since);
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
    public void released(MappingLifetime lifetime, int event) {
        Waiting since = waiting.isEmpty() ? null : waiting.remove(lifetime);
        if (since != null && since.uses() == lifetime.rank.uses && !lifetime.exposed) {
            since.copies().values().forEach(copy -> count(unread, copy).cite("Released", event));
        } else if (lifetime.lastSent != Events.NONE
                && lifetime.lastReceived == Events.NONE
                && lifetime.isOutOfReach()) {
            count(unreached, lifetime.lastSent).cite("Released", event);
        }
    }

    private Draft draftOf(Drafts drafts, int copy) {
        return drafts.of(context.trace.nameOf(copy), context.events.get(Column.BYTES, copy), copy);
    }

    private Draft count(Drafts drafts, int copy) {
        return draftOf(drafts, copy)
                .repeat(context.events.get(Column.BYTES, copy))
                .addTimeOf(context.trace, copy)
                .cite("Sent", copy);
    }

    @Override
    public Stream<Finding> findings() {
        if (!context.trace.tells(Aspect.LAUNCHES) || !context.linesKeepOrder()) {
            return Stream.empty();
        }
        String fix = "Drop this copy, or map it alloc.";
        return Stream.concat(
                Waste.of(unread)
                        .filter(draft -> !followed.contains(draft) || draft.count() > context.ranks.size())
                        .map(draft -> draft.finish(
                                Waste.severity(draft),
                                Confidence.PROVEN,
                                "The device was sent " + draft.name()
                                        + ", which was overwritten or released before any kernel ran, "
                                        + Wording.times(draft.count()) + ".",
                                fix + draft.saving())),
                Waste.of(unreached)
                        .map(draft -> draft.finish(
                                Waste.severity(draft),
                                Confidence.SUSPECTED,
                                "The device was sent " + draft.name() + ", " + Wording.times(draft.count())
                                        + ", but no kernel had it among its arguments.",
                                "Drop it from the map clause." + draft.saving())));
    }
}
