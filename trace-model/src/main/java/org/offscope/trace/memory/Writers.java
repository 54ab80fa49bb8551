package org.offscope.trace.memory;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.offscope.trace.EventKind;
import org.offscope.trace.Fact;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;

/** Which kernels wrote a buffer. Only a recording from the virtual device tells, whatever pointers they came by. */
public final class Writers {
    private Writers() {}

    /** The launches of each kernel that wrote it, in order of appearance. It reads the whole trace. */
    public static Map<TracedKernel, List<Integer>> of(Trace trace, Buffer buffer) {
        Map<TracedKernel, List<Integer>> writers = new LinkedHashMap<>();
        if (trace.facts().stream().noneMatch(Fact.Written.class::isInstance)) {
            return writers;
        }
        Set<Mapping> live = new HashSet<>();
        MappingReplay replay = MappingReplay.withoutCounts(trace, step -> {
            if (step.mapping() != null && step.buffer().equals(buffer)) {
                if (step.kind() == Step.Kind.RELEASED) {
                    live.remove(step.mapping());
                } else {
                    live.add(step.mapping());
                }
            }
        });
        int size = trace.events().size();
        long launches = EventKind.mask(EventKind.LAUNCH);
        for (int event = trace.events().find(launches, 0, size);
                event < size;
                event = trace.events().find(launches, event + 1, size)) {
            replay.advanceTo(event + 1);
            TracedKernel kernel = trace.kernelOf(event);
            int space = trace.addressSpaceOf(event);
            if (kernel != null
                    && trace.factOf(event) instanceof Fact.Written written
                    && live.stream()
                            .anyMatch(mapping -> trace.addressSpaceOf(mapping.origin()) == space
                                    && written.touches(mapping.deviceAddress(), buffer.bytes()))) {
                writers.computeIfAbsent(kernel, _ -> new ArrayList<>()).add(event);
            }
        }
        return writers;
    }
}
