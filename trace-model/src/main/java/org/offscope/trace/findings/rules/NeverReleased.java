package org.offscope.trace.findings.rules;

import java.util.Comparator;
import java.util.stream.Stream;
import org.offscope.trace.Events;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.RawText;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.RuleContext;

/** Mappings that were still there when the program ended. */
public record NeverReleased(RuleContext context) implements Detector {
    private static final String FIX =
            "Give each 'target enter data' its 'target exit data', with map(release: ...) or map(from: ...). A mapping that outlives its host memory makes later maps of that address copy nothing.";

    @Override
    public Stream<Finding> findings() {
        Drafts proven = context.drafts(Rule.NEVER_RELEASED);
        Drafts suspected = context.drafts(Rule.NEVER_RELEASED);
        Drafts parents = context.drafts(Rule.NEVER_RELEASED);
        for (RankState rank : context.ranks.values()) {
            boolean sawEnd = context.recorded
                    || (rank.lastTable != Events.NONE
                            && RawText.line(context.trace, rank.lastTable).contains("libomptarget:0:0"));
            // A log with tables that lacks the last one was cut short; one without any release may print none.
            boolean mayBeWhole = sawEnd || (rank.lastTable == Events.NONE && rank.releasedAny);
            if (mayBeWhole && context.ranToItsEnd(rank)) {
                rank.lifetimes.values().stream()
                        .filter(this::isUsers)
                        .sorted(Comparator.comparingInt(MappingLifetime::origin))
                        .forEach(lifetime -> (!sawEnd ? suspected : lifetime.holdsPointers ? parents : proven)
                                .of(lifetime.buffer(), lifetime.origin())
                                .repeat(lifetime.buffer().bytes())
                                .cite("Mapped", lifetime.origin())
                                .cite("The table at exit", rank.lastTable));
            }
        }
        Stream<Finding> notes = parents.stream()
                .map(draft -> draft.finish(
                        Severity.NOTE,
                        Confidence.PROVEN,
                        "When the program ended, " + left(draft)
                                + ". It holds pointers to mapped data, for which some runtimes keep references of their own.",
                        "Release it with map(delete: ...) after the data that it points to."));
        return Stream.concat(
                Stream.concat(
                        notes,
                        proven.stream()
                                .map(draft -> draft.finish(
                                        Severity.WARNING,
                                        Confidence.PROVEN,
                                        "When the program ended, " + left(draft) + ".",
                                        FIX))),
                suspected.stream()
                        .map(draft -> draft.finish(
                                draft.count() > context.ranks.size() ? Severity.WARNING : Severity.NOTE,
                                Confidence.SUSPECTED,
                                "Where the log ends, which may be before the program did, " + left(draft) + ".",
                                FIX)));
    }

    private boolean isUsers(MappingLifetime lifetime) {
        boolean hasOwner = lifetime.buffer().hostAddress() != Events.ABSENT
                || lifetime.buffer().name() != null;
        return hasOwner && !lifetime.endless && !lifetime.ofKernel;
    }

    private static String left(Draft draft) {
        return draft.name() + " was still on the device: " + Units.count(draft.count(), "mapping", "mappings") + ", "
                + Units.bytes(draft.bytes()) + " in all";
    }
}
