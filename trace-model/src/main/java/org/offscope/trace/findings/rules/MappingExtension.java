package org.offscope.trace.findings.rules;

import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Failure;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.ReportedFailure;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Wording;

/** A construct asked for a section that lies partly inside a live mapping and partly outside. */
public record MappingExtension(RuleContext context) implements Detector {

    private static final String FIX =
            "Map the whole range the first time, or release the first mapping before this construct: OpenMP cannot grow a mapping.";

    @Override
    public Stream<Finding> findings() {
        return ReportedFailure.findings(context, Rule.MAPPING_EXTENSION, this::word);
    }

    private Finding word(ReportedFailure failure, int count) {
        Failure.Range asked = failure.report().access();
        Failure.Range live = failure.report().buffer();
        if (asked == null || live == null) {
            return failure.draft(context, failure.report().variable())
                    .times(count)
                    .finish(
                            Severity.ERROR,
                            Confidence.PROVEN,
                            "A section overlaps a live mapping that does not serve it: " + failure.quote()
                                    + namesakes(failure),
                            FIX);
        }

        int item = failure.item(context);
        int first = firstMapping(failure, live);
        String askedName = item == Events.NONE ? null : context.trace.nameOf(item);
        String liveName = first == Events.NONE ? null : context.trace.nameOf(first);
        String at = first == Events.NONE || context.events.kind(first) == EventKind.TABLE_ROW
                ? ""
                : Wording.at(context.trace, first);
        String message = "This construct asks for " + named(askedName, asked)
                + failure.rank().on() + ", but " + named(liveName, live) + " is still mapped"
                + (at.isEmpty() ? "" : " by the construct" + at) + " and covers only part of that.";
        return failure.draft(context, askedName)
                .times(count)
                .addBytes(asked.bytes())
                .cite("The request", item)
                .cite("The first mapping", first)
                .draw("mapped" + (liveName == null ? "" : " " + liveName) + at, live.address(), live.bytes())
                .draw(
                        "asked" + (askedName == null ? "" : " " + askedName)
                                + Wording.at(context.trace, failure.region()),
                        asked.address(),
                        asked.bytes())
                .finish(
                        Severity.ERROR,
                        Confidence.PROVEN,
                        message,
                        FIX
                                + (first == Events.NONE
                                        ? " " + failure.logMore(context.trace) + ", to see who mapped the first."
                                        : ""));
    }

    private String namesakes(ReportedFailure failure) {
        String asked = String.valueOf(failure.report().variable()).replaceFirst("[(\\[].*", "");
        return failure.presentTable(context).stream()
                .filter(row -> asked.equals(
                        Objects.toString(context.trace.nameOf(row), "").replaceFirst("[(\\[].*", "")))
                .limit(1)
                .map(row -> " The present table has " + context.trace.nameOf(row) + " with "
                        + Units.count(context.events.get(Column.BYTES, row)) + " bytes.")
                .collect(Collectors.joining());
    }

    private static String named(@Nullable String name, Failure.Range range) {
        String extent = Units.count(range.bytes()) + " bytes at " + Units.address(range.address());
        return name == null ? "a range of " + extent : name + " (" + extent + ")";
    }

    /** The event that made the live mapping or, in a log that does not show it, the latest that names its memory. */
    private int firstMapping(ReportedFailure failure, Failure.Range live) {
        for (MappingLifetime lifetime : failure.live()) {
            if (lifetime.buffer().holds(live.address())) {
                return lifetime.origin();
            }
        }
        for (int event = failure.event() - 1; event >= 0; event--) {
            if (context.events.get(Column.HOST_ADDRESS, event) == live.address()
                    && context.events.get(Column.BYTES, event) == live.bytes()
                    && context.trace.laneOf(event).rank() == failure.rank().number) {
                return event;
            }
        }
        return Events.NONE;
    }
}
