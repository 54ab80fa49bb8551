package org.offscope.trace.findings.rules;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.MapType;
import org.offscope.trace.Violation;

/** What to change for a violation, in OpenMP's terms. */
final class ViolationFixes {
    private ViolationFixes() {}

    /** As a clause would name it. */
    private static String clauseName(Violation violation) {
        return Objects.requireNonNullElse(violation.variable(), "...");
    }

    static String ofRace(Violation race) {
        Violation.Access one = race.access();
        Violation.Access other = Objects.requireNonNullElse(race.other(), one);
        boolean acrossTeams = one.thread().block() != other.thread().block();
        boolean isScalar = race.element().equals(race.variable()) || race.variable() == null;
        String name = clauseName(race);
        if (one.action().isAtomic() != other.action().isAtomic()) {
            return "Only one of the two accesses is atomic. Put 'omp atomic' on the other too"
                    + (acrossTeams ? ", or move it to another target region." : ", or a barrier between them.");
        } else if (race.isUpdate()) {
            return "If the threads accumulate into it, add reduction(+: " + name + ") with your operator"
                    + (acrossTeams ? " to the teams construct as well as the parallel one" : "")
                    + ", or put 'omp atomic' on the update."
                    + (acrossTeams ? " Neither critical nor barrier reaches across teams." : "")
                    + (isScalar ? "" : " If each iteration is meant to have its own element, check the index.");
        } else if (isScalar) {
            return "If each thread needs its own, add private(" + name
                    + ") or declare it inside the loop. If it is a result, use a reduction or 'omp atomic'"
                    + (acrossTeams ? "." : "; if one thread sets it for the others, put a barrier after that.");
        } else if (one.action().writes() && other.action().writes()) {
            return "Two iterations write one element. Check the index; if it is working space, add private(" + name
                    + ") or declare it inside the loop.";
        }
        return "One iteration writes what another reads. Write the results to a second array, or "
                + (acrossTeams
                        ? "split the work into two target regions, as no barrier reaches across teams."
                        : "put a barrier between the two, and drop any nowait there.");
    }

    /** {@code clause} is how it was mapped, if that is known, and {@code where} begins with a blank. */
    static String ofUninitialized(
            Violation read, @Nullable MapType clause, String where, boolean wasSent, String kernel) {
        String name = clauseName(read);
        return switch (read.storage()) {
            case THREAD ->
                "Give it a value first. A private copy has none: if it should start with the outer variable's, use firstprivate("
                        + name + ") for private.";
            case TEAM ->
                "Give it a value first, with a barrier before other threads read it. If it should start with the outer variable's, use firstprivate("
                        + name + ") for private.";
            case ALLOCATED ->
                "Memory from omp_target_alloc or malloc has no values. Write it in a kernel first, or fill it with omp_target_memcpy.";
            case GLOBAL, MAPPED -> {
                if (wasSent) {
                    yield "Only a part of it was sent. Widen the section that is sent, before " + kernel + ".";
                } else if (clause != null && clause.has(MapType.FROM)) {
                    yield "map(from) sends nothing. Write map(tofrom: " + name + ")" + where
                            + ", or have the kernel set it before it reads it.";
                }
                yield (clause == null
                                ? "Nothing was sent for it."
                                : "map(alloc) sends nothing, and neither does a later map(to) while it stays mapped.")
                        + " Map it 'to' or 'tofrom'" + where + ", or add 'target update to(" + name + ")' before "
                        + kernel + ".";
            }
        };
    }

    static String ofStale(Violation read, String kernel) {
        return "Add 'target update to(" + clauseName(read) + ")' after the host writes it and before " + kernel + "."
                + (read.storage() == Violation.Storage.GLOBAL
                        ? " No map clause copies a declare target variable unless it says 'always'."
                        : " A map clause copies nothing while the data stays mapped.");
    }
}
