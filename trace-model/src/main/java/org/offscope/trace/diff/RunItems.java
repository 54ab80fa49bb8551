package org.offscope.trace.diff;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.offscope.image.KernelName;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.summary.Summary;

/** Describes a run's totals, kernels and variables for comparison. */
final class RunItems {
    private static final String UNNAMED = "(unnamed)";

    final Trace trace;
    private final Summary summary;

    /** For each of the {@link #kernels}, its id in the trace. */
    private final IdentityHashMap<Item, Integer> ids = new IdentityHashMap<>();

    private static final class Traffic {
        long bytesTo;
        long bytesFrom;
        long copies;
    }

    RunItems(Trace trace) {
        this.trace = trace;
        this.summary = Summary.of(trace);
    }

    Item totals() {
        Map<String, Value> values = new LinkedHashMap<>();
        summary.launches().ifPresent(launches -> values.put("launches", Value.count("Launches", launches)));
        summary.copies()
                .filter(Summary.Copies::haveSizes)
                .ifPresent(copies -> putBytes(values, copies.bytesToDevice(), copies.bytesFromDevice()));
        summary.fallbacks()
                .ifPresent(fallbacks -> values.put("fallbacks", Value.count("Regions on the host", fallbacks)));
        summary.calls().ifPresent(calls -> values.put("functionCalls", Value.count("Traced calls", calls.count())));
        values.put("errors", Value.count("Runtime errors", summary.errors()));
        trace.runs().stream()
                .flatMapToInt(run -> run.exitStatus().stream())
                .max()
                .ifPresent(status -> values.put("exitStatus", Value.count("Exit status", status)));
        return new Item("Whole run", List.of(), 0, values);
    }

    private static void putBytes(Map<String, Value> values, long to, long from) {
        values.put("bytesToDevice", Value.count("Bytes to the device", to));
        values.put("bytesFromDevice", Value.count("Bytes back", from));
    }

    /** Whether some kernel is known only by its place, as in the logs of LLVM 13 to 15. */
    boolean lacksKernelNames() {
        return summary.kernels().stream().anyMatch(kernel -> kernel.kernel().name() == null);
    }

    List<Item> kernels(boolean alsoByFile) {
        return summary.kernels().stream()
                .map(kernel -> kernel(kernel, alsoByFile))
                .toList();
    }

    int idOf(Item kernel) {
        return Objects.requireNonNull(ids.get(kernel));
    }

    private Item kernel(Summary.Kernel launched, boolean alsoByFile) {
        Map<String, Value> values = new LinkedHashMap<>();
        values.put("launches", Value.count("Launches", launched.launches()));
        launched.mode().ifPresent(mode -> values.put("execMode", Value.words("Mode", mode.id())));
        launched.blocks().ifPresent(range -> values.put("blocks", range("Blocks", range)));
        launched.threads().ifPresent(range -> values.put("threads", range("Threads", range)));
        KernelName name = launched.kernel().name();
        SourceLocation place = launched.kernel().location();
        List<String> scopes = new ArrayList<>(name == null ? List.of("", "") : BuildItems.scopes(name));
        scopes.add(alsoByFile && place != null ? place.fileName() : "");
        scopes.add(alsoByFile && name == null && place == null ? UNNAMED : "");
        int line = name != null && name.function() != null ? BuildItems.lineOf(name) : place == null ? 0 : place.line();
        Item item = new Item(launched.kernel().label(), scopes, line, values);
        ids.put(item, launched.id());
        return item;
    }

    private static Value range(String title, Summary.Range range) {
        return range.min() == range.max()
                ? Value.count(title, range.min())
                : Value.words(title, Units.count(range.min()) + " to " + Units.count(range.max()));
    }

    List<Item> variables(Progress progress) {
        Map<String, Traffic> byName = new LinkedHashMap<>();
        Events events = trace.events();
        for (int event = 0; event < summary.events(); event++) {
            progress.reportSometimes(event, summary.events());
            EventKind kind = events.kind(event);
            if (kind == EventKind.COPY_TO_DEVICE || kind == EventKind.COPY_FROM_DEVICE) {
                Traffic traffic = byName.computeIfAbsent(
                        Objects.requireNonNullElse(Buffer.nameAt(trace, event), UNNAMED), _ -> new Traffic());
                long bytes = Math.max(0, events.get(Column.BYTES, event));
                traffic.bytesTo += kind == EventKind.COPY_TO_DEVICE ? bytes : 0;
                traffic.bytesFrom += kind == EventKind.COPY_FROM_DEVICE ? bytes : 0;
                traffic.copies++;
            }
        }
        List<Item> items = new ArrayList<>();
        byName.forEach((name, traffic) -> {
            Map<String, Value> values = new LinkedHashMap<>();
            putBytes(values, traffic.bytesTo, traffic.bytesFrom);
            values.put("copies", Value.count("Copies", traffic.copies));
            items.add(new Item(name, List.of(name, baseName(name)), 0, values));
        });
        return items;
    }

    /** {@code y} for {@code y[0:n]}. */
    static String baseName(String expression) {
        int section = expression.indexOf('[');
        return section > 0 ? expression.substring(0, section) : expression;
    }

    /** Whether a run has launches, and neither a name nor a place for any kernel. */
    static boolean lacksKernels(Trace trace) {
        int size = trace.events().size();
        return trace.events().find(EventKind.mask(EventKind.LAUNCH), 0, size) < size
                && trace.kernels().stream().allMatch(kernel -> kernel.name() == null && kernel.location() == null);
    }

    /** Whether a run has copies and names none, as without {@code -g}. The runtime's own copies are named even then. */
    static boolean lacksVariableNames(Trace trace) {
        Events events = trace.events();
        long copies = EventKind.mask(EventKind.COPY_TO_DEVICE, EventKind.COPY_FROM_DEVICE);
        int size = events.size();
        int first = events.find(copies, 0, size);
        for (int event = first; event < size; event = events.find(copies, event + 1, size)) {
            String name = Buffer.nameAt(trace, event);
            if (name != null && !name.equals(Buffer.LAUNCH_ENVIRONMENT)) {
                return false;
            }
        }
        return first < size;
    }
}
