package org.offscope.live.virtual;

import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.live.Mapping;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;

/** Names kernels and memory from the events of a trace that come before {@code end}. Each question costs O(events). */
record BufferNames(Trace trace, int end) {
    /** A kernel with the line of its directive, which GCC's symbols lack. */
    TracedKernel kernel(String symbol) {
        KernelName name = KernelName.parse(symbol);
        return trace.kernels().stream()
                .filter(kernel ->
                        kernel.name() != null && kernel.name().identity().equals(name.identity()))
                .findFirst()
                .orElse(new TracedKernel(name, null));
    }

    /** The expression, or else the host address, that a device allocation was made for. */
    @Nullable
    String ofDeviceBuffer(long start) {
        return labelOf(latest(event -> isAllocation(event) && get(Column.DEVICE_ADDRESS, event) == start));
    }

    /** The expression that host memory was last mapped as. */
    @Nullable
    String ofHostAddress(long address) {
        return labelOf(latest(event -> {
            long start = get(Column.HOST_ADDRESS, event);
            return trace.nameOf(event) != null
                    && start != Events.ABSENT
                    && address >= start
                    && address - start < get(Column.BYTES, event);
        }));
    }

    /** Where a variable was last allocated on the device, or 0. */
    long deviceAddressOf(String variable) {
        int found = latest(event -> {
            String name = isAllocation(event) ? labelOf(event) : null;
            return name != null
                    && (name.equals(variable) || Mapping.baseName(name).equals(variable));
        });
        return found == Events.NONE ? 0 : get(Column.DEVICE_ADDRESS, found);
    }

    private boolean isAllocation(int event) {
        return trace.events().kind(event) == EventKind.ALLOCATE;
    }

    private long get(Column column, int event) {
        return trace.events().get(column, event);
    }

    private @Nullable String labelOf(int event) {
        if (event == Events.NONE) {
            return null;
        }
        String name = trace.nameOf(event);
        long host = get(Column.HOST_ADDRESS, event);
        return name != null || host == Events.ABSENT ? name : "0x" + Long.toHexString(host);
    }

    private int latest(IntPredicate wanted) {
        for (int event = end - 1; event >= 0; event--) {
            if (wanted.test(event)) {
                return event;
            }
        }
        return Events.NONE;
    }
}
