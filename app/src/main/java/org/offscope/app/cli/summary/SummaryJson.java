package org.offscope.app.cli.summary;

import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.trace.Lane;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TextPosition;
import org.offscope.trace.Trace;
import org.offscope.trace.summary.Summary;
import org.offscope.trace.summary.Times;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;

/** Writes {@code summary --json}. docs/logs.md describes the keys, which are a contract. */
final class SummaryJson {
    private final Trace trace;
    private final Times times;
    private final JsonGenerator json;

    private SummaryJson(Trace trace, Times times, JsonGenerator json) {
        this.times = times;
        this.trace = trace;
        this.json = json;
    }

    static void write(Trace trace, Summary summary, Times times, PrintStream out) {
        JsonFactory factory = JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build();
        try (JsonGenerator json = factory.createGenerator(ObjectWriteContext.empty(), out)) {
            new SummaryJson(trace, times, json).summary(summary);
        }
        out.println();
    }

    private void summary(Summary summary) {
        json.writeStartObject();
        summary.launches().ifPresent(launches -> launches(launches, summary.kernels()));
        summary.copies().ifPresent(copies -> {
            json.writeNumberProperty("bytesToDevice", copies.bytesToDevice());
            json.writeNumberProperty("bytesFromDevice", copies.bytesFromDevice());
            json.writeNumberProperty("copiesToDevice", copies.toDevice());
            json.writeNumberProperty("copiesFromDevice", copies.fromDevice());
        });
        number("nanosToDevice", times.nanosToDevice());
        number("nanosFromDevice", times.nanosFromDevice());
        summary.calls().ifPresent(calls -> {
            json.writeNumberProperty("functionCalls", calls.count());
            json.writeNumberProperty("maxCallDepth", calls.maxDepth());
            json.writeNumberProperty("kernelEntries", calls.kernelEntries());
        });
        number("fallbacks", summary.fallbacks());
        if (summary.calls().isPresent() || summary.assertions() > 0) {
            json.writeNumberProperty("assertions", summary.assertions());
        }
        json.writeNumberProperty("errors", summary.errors());
        examples("firstErrors", summary.firstErrors());
        json.writeNumberProperty("linesNotUnderstood", summary.linesNotUnderstood());
        examples("firstLinesNotUnderstood", summary.firstNotUnderstood());
        json.writeNumberProperty("events", summary.events());
        json.writeArrayPropertyStart("notices");
        summary.notices().forEach(json::writeString);
        json.writeEndArray();
        json.writeEndObject();
    }

    private void launches(long launches, List<Summary.Kernel> kernels) {
        json.writeNumberProperty("launches", launches);
        json.writeArrayPropertyStart("kernels");
        kernels.forEach(this::kernel);
        json.writeEndArray();
        if (trace.omittedLaunches() > 0) {
            json.writeNumberProperty("launchesNotListed", trace.omittedLaunches());
        }
    }

    private void kernel(Summary.Kernel total) {
        json.writeStartObject();
        KernelName name = total.kernel().name();
        if (name != null) {
            json.writeStringProperty("name", name.symbol());
        }
        location(total.kernel().location());
        json.writeNumberProperty("launches", total.launches());
        total.mode().ifPresent(mode -> json.writeStringProperty("execMode", mode.id()));
        total.blocks().ifPresent(range -> range("blocks", range));
        total.threads().ifPresent(range -> range("threads", range));
        Times.Kernel own = Objects.requireNonNull(times.kernels().get(total.id()));
        number("nanos", total.nanos());
        number("minNanos", own.minNanos());
        number("maxNanos", own.maxNanos());
        number("hostWaitNanos", own.hostWaitNanos());
        json.writeEndObject();
    }

    private void number(String key, OptionalLong value) {
        value.ifPresent(known -> json.writeNumberProperty(key, known));
    }

    private void range(String key, Summary.Range range) {
        json.writeObjectPropertyStart(key);
        json.writeNumberProperty("min", range.min());
        json.writeNumberProperty("max", range.max());
        json.writeEndObject();
    }

    private void location(@Nullable SourceLocation location) {
        if (location != null) {
            json.writeStringProperty("location", location.label());
        }
    }

    private void examples(String key, List<Integer> events) {
        json.writeArrayPropertyStart(key);
        for (int event : events) {
            json.writeStartObject();
            String message = trace.nameOf(event);
            if (message != null) {
                json.writeStringProperty("message", message);
            }
            location(trace.locationOf(event));
            if (trace.laneOf(event).rank() != Lane.UNKNOWN) {
                json.writeNumberProperty("rank", trace.laneOf(event).rank());
            }
            TextPosition position = trace.positionOf(event);
            if (position != null) {
                json.writeStringProperty(
                        "file", trace.texts().get(position.text()).name());
                json.writeNumberProperty("offset", position.offset());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
