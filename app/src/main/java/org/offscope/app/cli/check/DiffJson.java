package org.offscope.app.cli.check;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.app.shared.JsonWriter;
import org.offscope.live.virtual.BufferDiff;
import org.offscope.live.virtual.ValueDiff;
import org.offscope.trace.Events;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.diff.Diff;
import org.offscope.trace.diff.Divergence;
import org.offscope.trace.diff.Pair;
import org.offscope.trace.diff.Value;
import org.offscope.trace.report.Subject;

/** Writes {@code diff --json}. docs/diff.md describes the keys, which are a contract. */
record DiffJson(JsonWriter json) {
    void write(Comparison both) {
        Subject a = both.a();
        Subject b = both.b();
        Diff diff = both.diff();
        json.put("a", a.name()).put("b", b.name());
        json.put("identical", diff.count() == 0 && diff.divergence().isEmpty() && both.values() == null);
        for (Diff.Topic topic : Diff.Topic.values()) {
            List<Map.Entry<String, Pair>> pairs = diff.sections().stream()
                    .filter(section -> section.topic() == topic)
                    .flatMap(section -> section.pairs().stream().map(pair -> Map.entry(section.image(), pair)))
                    .filter(entry -> entry.getValue().status() != Pair.Status.SAME)
                    .toList();
            json.objects(topic.id(), pairs, entry -> pair(entry.getKey(), entry.getValue()));
        }
        json.objects(
                "times",
                both.times(),
                change -> json.put("name", change.label())
                        .put("nanosA", change.a())
                        .put("nanosB", change.b())
                        .put("spreadNanos", change.spread())
                        .put("withinSpread", change.isWithinSpread()));
        json.object("firstDivergence", diff.divergence().orElse(null), this::divergence);
        json.object("firstDifference", both.values(), this::values);
        FindingsJson.write(json, "newFindings", diff.newFindings(), b.trace());
        FindingsJson.write(json, "goneFindings", diff.goneFindings(), a.trace()).put("notices", both.notices());
    }

    private void pair(String image, Pair pair) {
        json.put("status", pair.status().id())
                .putIfKnown("image", image.isEmpty() ? null : image)
                .put("a", pair.a() == null ? null : pair.a().label())
                .put("b", pair.b() == null ? null : pair.b().label())
                .object("changes", pair, this::changes);
    }

    private void changes(Pair pair) {
        pair.properties().stream()
                .filter(Pair.Property::differs)
                .forEach(property -> change(property.key(), property.a(), property.b()));
        if (pair.a() == null || pair.b() == null) {
            pair.latest()
                    .values()
                    .forEach((key, value) ->
                            change(key, pair.a() == null ? null : value, pair.b() == null ? null : value));
        }
    }

    private void change(String key, @Nullable Value a, @Nullable Value b) {
        json.object(key, key, _ -> json.put("a", plain(a)).put("b", plain(b)));
    }

    private static @Nullable Object plain(@Nullable Value value) {
        return value == null ? null : value.number().isPresent() ? value.number() : value.text();
    }

    private void values(ValueDiff.Difference found) {
        BufferDiff.Result elements = found.elements();
        SourceLocation place = found.kernel().location();
        json.put("launch", found.launch())
                .put("kernel", found.kernel().label())
                .put("location", place == null ? null : place.label())
                .put("input", found.isInput())
                .put("variable", found.variable())
                .put("element", elements.element())
                .put("a", elements.a())
                .put("b", elements.b())
                .put("difference", finite(elements.difference()))
                .put("elements", elements.count())
                .put("largestDifference", finite(elements.largest()));
    }

    private static @Nullable Double finite(double value) {
        return Double.isFinite(value) ? value : null;
    }

    private void divergence(Divergence divergence) {
        json.put("after", divergence.after());
        side("a", divergence.a());
        side("b", divergence.b());
    }

    private void side(String key, Divergence.Side side) {
        json.object(
                key,
                side.event() == Events.NONE ? null : side,
                _ -> json.put("event", side.event()).put("description", side.description()));
    }
}
