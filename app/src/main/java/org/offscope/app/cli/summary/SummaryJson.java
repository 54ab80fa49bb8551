package org.offscope.app.cli.summary;

import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.app.shared.JsonWriter;
import org.offscope.image.KernelName;
import org.offscope.trace.Lane;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TextPosition;
import org.offscope.trace.Trace;
import org.offscope.trace.summary.Summary;
import org.offscope.trace.summary.Times;
import org.offscope.trace.timing.TimeProfile;
import org.offscope.trace.timing.Timing;

/** Writes {@code summary --json}. docs/logs.md describes the keys, which are a contract. */
record SummaryJson(Trace trace, Times times, JsonWriter json) {
    void write(Summary summary, TimeProfile profile) {
        if (!profile.isEmpty()) {
            json.object("time", profile, this::time);
        }
        summary.launches()
                .ifPresent(launches -> json.put("launches", launches)
                        .objects("kernels", summary.kernels(), this::kernel)
                        .putIfKnown("launchesNotListed", trace.omittedLaunches() > 0 ? trace.omittedLaunches() : null));
        summary.copies()
                .ifPresent(
                        copies -> json.putIfKnown("bytesToDevice", copies.haveSizes() ? copies.bytesToDevice() : null)
                                .putIfKnown("bytesFromDevice", copies.haveSizes() ? copies.bytesFromDevice() : null)
                                .put("copiesToDevice", copies.toDevice())
                                .put("copiesFromDevice", copies.fromDevice()));
        json.putIfKnown("nanosToDevice", times.nanosToDevice()).putIfKnown("nanosFromDevice", times.nanosFromDevice());
        summary.calls()
                .ifPresent(calls -> json.put("functionCalls", calls.count())
                        .put("maxCallDepth", calls.maxDepth())
                        .put("kernelEntries", calls.kernelEntries()));
        boolean tellsAssertions = summary.calls().isPresent() || summary.assertions() > 0;
        json.putIfKnown("fallbacks", summary.fallbacks())
                .putIfKnown("assertions", tellsAssertions ? summary.assertions() : null)
                .put("errors", summary.errors())
                .objects("firstErrors", summary.firstErrors(), this::example)
                .put("linesNotUnderstood", summary.linesNotUnderstood())
                .objects("firstLinesNotUnderstood", summary.firstNotUnderstood(), this::example)
                .put("events", summary.events())
                .put("notices", summary.notices());
    }

    private void time(TimeProfile profile) {
        json.put("nanos", profile.nanos());
        profile.split()
                .forEach(share -> json.put(share.part().name().toLowerCase(Locale.ROOT) + "Nanos", share.nanos()));
        json.objects("variables", profile.variables(), this::row)
                .objects("lines", profile.lines(), this::row)
                .objects("ranks", profile.ranks(), this::row);
    }

    private void row(TimeProfile.Row row) {
        Timing timing = row.timing();
        json.put("name", row.label())
                .put("count", timing.count())
                .putIfKnown("nanos", timing.nanos())
                .putIfKnown("minNanos", timing.least())
                .putIfKnown("maxNanos", timing.most())
                .putIfKnown("bytesPerSecond", row.bytesPerSecond());
    }

    private void kernel(Summary.Kernel total) {
        KernelName name = total.kernel().name();
        json.putIfKnown("name", name == null ? null : name.symbol());
        location(total.kernel().location()).put("launches", total.launches());
        total.mode().ifPresent(mode -> json.put("execMode", mode.id()));
        total.blocks().ifPresent(range -> json.object("blocks", range, this::range));
        total.threads().ifPresent(range -> json.object("threads", range, this::range));
        Times.Kernel own = Objects.requireNonNull(times.kernels().get(total.id()));
        json.putIfKnown("nanos", total.nanos())
                .putIfKnown("minNanos", own.minNanos())
                .putIfKnown("maxNanos", own.maxNanos())
                .putIfKnown("hostWaitNanos", own.hostWaitNanos());
    }

    private void range(Summary.Range range) {
        json.put("min", range.min()).put("max", range.max());
    }

    private JsonWriter location(@Nullable SourceLocation location) {
        return json.putIfKnown("location", location == null ? null : location.label());
    }

    private void example(int event) {
        int rank = trace.laneOf(event).rank();
        json.putIfKnown("message", trace.nameOf(event));
        location(trace.locationOf(event)).putIfKnown("rank", rank == Lane.UNKNOWN ? null : rank);
        TextPosition position = trace.positionOf(event);
        if (position != null) {
            json.put("file", trace.texts().get(position.text()).name()).put("offset", position.offset());
        }
    }
}
