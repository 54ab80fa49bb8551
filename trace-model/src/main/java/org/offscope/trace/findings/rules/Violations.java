package org.offscope.trace.findings.rules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Violation;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Transfer;
import org.offscope.trace.findings.scan.Wording;

/** What the sanitizer saw kernels do: one finding for each kind and variable, with the first as its message and the rest as evidence. */
public final class Violations implements Detector.OfReports, Detector.OfCopies {
    private final RuleContext context;
    private final Map<List<Object>, Group> groups = new LinkedHashMap<>();

    /** The stale reads whose bytes the host has yet to send. */
    private final List<Group> unsent = new ArrayList<>();

    /** {@code clause} is the map item that brought the memory to the device, or {@link Events#NONE}. */
    private record Group(Draft draft, Violation first, int event, int clause, boolean wasSent) {}

    Violations(RuleContext context) {
        this.context = context;
    }

    @Override
    public void reported(int event, EventKind kind, RankState rank) {
        if (context.trace.factOf(event) instanceof Violation violation) {
            groups.computeIfAbsent(keyOf(violation.kind(), violation, event), _ -> group(violation, event, rank))
                    .draft
                    .times(1)
                    .cite("Also", event);
        }
    }

    /** A buffer that lacks values is one mistake wherever it is read. Anything else belongs to its kernel, and without a name, to its line. */
    private List<Object> keyOf(Violation.Kind kind, Violation violation, int event) {
        boolean isOfBuffer = (kind == Violation.Kind.UNINITIALIZED || kind == Violation.Kind.STALE)
                && (violation.storage() == Violation.Storage.MAPPED || violation.storage() == Violation.Storage.GLOBAL);
        return List.of(
                kind,
                isOfBuffer ? Events.NONE : context.events.id(Column.KERNEL, event),
                violation.variable() != null ? violation.variable() : Optional.ofNullable(placeOf(violation)));
    }

    /** A race is placed at its write. */
    private static @Nullable SourceLocation placeOf(Violation violation) {
        Violation.Access other = violation.other();
        return other != null
                        && other.action().writes()
                        && !violation.access().action().writes()
                ? other.place()
                : violation.access().place();
    }

    private Group group(Violation violation, int event, RankState rank) {
        MappingLifetime lifetime = rank.lifetimes.values().stream()
                .filter(live -> violation.address() >= live.mapping.deviceAddress()
                        && Long.compareUnsigned(
                                        violation.address() - live.mapping.deviceAddress(),
                                        live.buffer().bytes())
                                < 0)
                .findFirst()
                .orElse(null);
        Rule rule = switch (violation.kind()) {
            case RACE, SAME_VALUE -> Rule.DATA_RACE;
            case BROKEN_LOCK -> Rule.RUNTIME_DEFECT;
            case UNINITIALIZED -> Rule.UNINITIALIZED_READ;
            case STALE -> Rule.STALE_READ;
            case NAN -> Rule.FIRST_NAN;
            case OUTSIDE_VARIABLE, PARTIAL_BARRIER -> Rule.DEVICE_FAULT;
        };
        Draft draft = new Draft(rule, violation.variable(), placeOf(violation))
                .in(context.trace.kernelOf(event))
                .cite("The access", event);
        if (lifetime != null && (rule == Rule.STALE_READ || rule == Rule.UNINITIALIZED_READ)) {
            draft.cite("Mapped", lifetime.item != Events.NONE ? lifetime.item : lifetime.origin())
                    .cite("Last sent", lifetime.lastSent);
        }
        Group group = new Group(
                draft,
                violation,
                event,
                lifetime == null ? Events.NONE : lifetime.item,
                lifetime != null && lifetime.lastSent != Events.NONE);
        if (rule == Rule.STALE_READ) {
            unsent.add(group);
        }
        return group;
    }

    @Override
    public void copied(Transfer transfer) {
        if (transfer.toDevice() && !unsent.isEmpty()) {
            long start = context.events.get(Column.DEVICE_ADDRESS, transfer.event());
            for (Group group : List.copyOf(unsent)) {
                if (Long.compareUnsigned(
                                group.first.address() - start, transfer.range().bytes())
                        < 0) {
                    group.draft.cite("Sent afterwards", transfer.event());
                    unsent.remove(group);
                }
            }
        }
    }

    @Override
    public Stream<Finding> findings() {
        return groups.values().stream()
                .filter(group -> group.first.kind() != Violation.Kind.SAME_VALUE
                        || !groups.containsKey(keyOf(Violation.Kind.RACE, group.first, group.event)))
                .map(this::finding);
    }

    private Finding finding(Group group) {
        Violation violation = group.first;
        String kernel =
                "the target construct" + Wording.at(context.trace, context.events.id(Column.PARENT, group.event));
        Draft draft = group.draft;
        String told = violation.describe();
        return switch (violation.kind()) {
            case RACE -> draft.finish(Severity.ERROR, Confidence.PROVEN, told, ViolationFixes.ofRace(violation));
            case SAME_VALUE ->
                draft.finish(
                        Severity.NOTE,
                        Confidence.PROVEN,
                        told + " That is harmless on today's GPUs, and a race by OpenMP's rules.",
                        "Let one thread write it, or use 'omp atomic write' or a reduction.");
            case BROKEN_LOCK ->
                draft.finish(
                        Severity.WARNING,
                        Confidence.PROVEN,
                        told
                                + " This device runtime lets a thread in without having got the lock, so the program is not at fault.",
                        "Use 'omp atomic' or a reduction in place of the lock, or another version of the compiler.");
            case UNINITIALIZED ->
                draft.finish(
                        Severity.ERROR,
                        Confidence.PROVEN,
                        told,
                        ViolationFixes.ofUninitialized(
                                violation,
                                group.clause == Events.NONE ? null : context.typeOf(group.clause),
                                Wording.at(context.trace, group.clause),
                                group.wasSent,
                                kernel));
            case STALE ->
                draft.finish(
                        unsent.contains(group) ? Severity.ERROR : Severity.WARNING,
                        Draft.provenIf(unsent.contains(group)),
                        told
                                + (unsent.contains(group)
                                        ? ""
                                        : " The new values were sent afterwards, which is fine if they were meant for the next kernel."),
                        ViolationFixes.ofStale(violation, kernel));
            case NAN ->
                draft.finish(
                        Severity.WARNING,
                        Confidence.PROVEN,
                        told,
                        "Look there for 0/0, for the root or logarithm of a negative number, and for an infinity that is subtracted or multiplied by 0.");
            case OUTSIDE_VARIABLE ->
                draft.finish(
                        Severity.ERROR,
                        Confidence.PROVEN,
                        told,
                        "Check the index against the length that " + violation.variable() + " is declared with.");
            case PARTIAL_BARRIER ->
                draft.finish(
                        Severity.ERROR,
                        Confidence.PROVEN,
                        told,
                        "All threads of a team must meet the same barriers. Move the barrier, or the worksharing construct that ends in one, out of the condition or loop that differs between threads.");
        };
    }
}
