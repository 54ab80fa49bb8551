package org.offscope.virtual;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Function;

/** Gives a function's registers, parameters and constants their slots, as decoding meets them, and makes its frames. */
final class FrameLayout {
    /** The most local memory that a thread of a real device can have. */
    static final int MAX_LOCAL_BYTES = 512 << 10;

    /** The slots of a parameter, eight bytes to each. */
    record Span(int slot, int length) {}

    /** One name of a declaration, which for {@code %r<8>} has several. */
    record Named(Declaration variable, String name) {}

    private record Computed(int slot, ToLongFunction<DeviceThread> value) {}

    private record Spill(Span parameter, int offset) {}

    final List<Span> parameters;
    final List<Span> results;
    final Map<Named, Integer> named = new LinkedHashMap<>();

    private final Map<Long, Integer> constants = new HashMap<>();
    private final Map<String, Integer> specials = new HashMap<>();
    private final Map<Declaration, Integer> localOffsets = new HashMap<>();
    private final Map<Integer, Integer> localAddresses = new HashMap<>();
    private final List<Computed> computed = new ArrayList<>();
    private final List<Spill> spills = new ArrayList<>();
    private long[] template = new long[16];
    private int slots;
    private int localBytes;
    private int localAlignment = 16;

    FrameLayout(Function function) {
        parameters = function.parameters().stream()
                .map(each -> span(each, each.name()))
                .toList();
        results =
                function.results().stream().map(each -> span(each, each.name())).toList();
    }

    /** A vector register has one slot an element. */
    Span span(Declaration variable, String name) {
        boolean register = variable.space() == Declaration.Space.REG;
        int length = register ? variable.elements() : Math.ceilDiv(variable.bytes(), Long.BYTES);
        return new Span(named.computeIfAbsent(new Named(variable, name), _ -> reserve(length)), length);
    }

    int constant(long value) {
        return constants.computeIfAbsent(value, _ -> {
            int slot = reserve(1);
            template[slot] = value;
            return slot;
        });
    }

    /** A slot that is filled when the function is entered. */
    int special(String name, ToLongFunction<DeviceThread> value) {
        return specials.computeIfAbsent(name, _ -> compute(value));
    }

    /** A slot with an address within a local variable. A parameter is copied to local memory for this. */
    int localAddress(Declaration variable, long offset) {
        int at = (int) offset + localOffsets.computeIfAbsent(variable, this::placeLocal);
        return localAddresses.computeIfAbsent(at, _ -> compute(thread -> thread.frame.localBase + at));
    }

    private int placeLocal(Declaration variable) {
        int offset = variable.alignedFrom(Math.ceilDiv(localBytes, Long.BYTES) * Long.BYTES);
        localBytes = Math.min(offset + variable.bytes(), MAX_LOCAL_BYTES + 1);
        localAlignment = Math.max(localAlignment, variable.alignment());
        if (variable.space() == Declaration.Space.PARAM) {
            spills.add(new Spill(span(variable, variable.name()), offset));
        }
        return offset;
    }

    private int compute(ToLongFunction<DeviceThread> value) {
        int slot = reserve(1);
        computed.add(new Computed(slot, value));
        return slot;
    }

    int reserve(int length) {
        slots += length;
        if (slots > template.length) {
            template = Arrays.copyOf(template, 2 * slots);
        }
        return slots - length;
    }

    long[] newRegisters() {
        return Arrays.copyOf(template, slots);
    }

    /** Takes the local memory of a new frame, and returns its address. */
    long allocateLocals(DeviceThread thread) {
        return thread.allocateLocal(Math.ceilDiv(localBytes, Long.BYTES) * (long) Long.BYTES, localAlignment);
    }

    /** Completes the thread's new frame, whose parameters are in place. */
    void enter(DeviceThread thread, long[] registers) {
        for (Computed each : computed) {
            registers[each.slot()] = each.value().applyAsLong(thread);
        }
        for (Spill spill : spills) {
            for (int i = 0; i < spill.parameter().length(); i++) {
                long address = thread.frame.localBase + spill.offset() + (long) Long.BYTES * i;
                thread.block.memory.store(
                        address, Long.BYTES, registers[spill.parameter().slot() + i]);
            }
        }
    }
}
