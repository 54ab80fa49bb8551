package org.offscope.trace.log.parser;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.log.token.CachedLocation;

/** Makes one kernel of what some lines know by location and others by name. All logs of a trace share it. */
public final class Kernels {
    private final TraceBuilder builder;
    private final Map<String, Integer> bySymbol = new HashMap<>();
    private final Map<String, KernelName> names = new HashMap<>();

    public Kernels(TraceBuilder builder) {
        this.builder = builder;
    }

    KernelName name(String symbol) {
        return names.computeIfAbsent(symbol, KernelName::parse);
    }

    public int at(@Nullable CachedLocation place) {
        return place == null ? builder.kernel(new TracedKernel(null, null)) : place.kernel(builder);
    }

    public int named(String symbol, @Nullable CachedLocation place) {
        SourceLocation location = place == null ? null : place.location();
        Integer known = bySymbol.get(symbol);
        if (known != null && (location == null || kernel(known).location() != null)) {
            return known;
        }
        TracedKernel kernel = new TracedKernel(name(symbol), location);
        int id;
        if (known != null) {
            id = known;
        } else {
            id = location != null && kernel(at(place)).name() == null ? at(place) : builder.kernel(kernel);
        }
        builder.updateKernel(id, kernel);
        bySymbol.put(symbol, id);
        return id;
    }

    /** The known symbol that a log's cut last line may have lost the end of, or else the text itself. */
    public String complete(String start) {
        if (bySymbol.containsKey(start)) {
            return start;
        }
        return bySymbol.keySet().stream()
                .filter(symbol -> symbol.startsWith(start))
                .max((a, b) -> Integer.compare(bySymbol.getOrDefault(a, 0), bySymbol.getOrDefault(b, 0)))
                .orElse(start);
    }

    private TracedKernel kernel(int id) {
        return builder.trace().kernels().get(id);
    }
}
