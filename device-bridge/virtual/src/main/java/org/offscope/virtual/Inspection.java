package org.offscope.virtual;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.KernelState.Call;
import org.offscope.virtual.KernelState.ThreadState;
import org.offscope.virtual.KernelState.Value;

/** Copies what a debugger shows out of a block. */
record Inspection(Block block, ThreadId chosen) {
    private static final int ELEMENTS_SHOWN = 64;
    /** By prefix, then by number, so that %r9 comes before %r10. */
    private static final Comparator<Value> REGISTER_ORDER = Comparator.comparing(
                    (Value value) -> value.name().startsWith("%"))
            .thenComparing(value -> value.name().replaceFirst("\\d+$", ""))
            .thenComparingInt(value -> value.name().length())
            .thenComparing(Value::name);

    /** The device runtime has no line information, so a place in it is given as the user's line that led there. */
    static Place nearestSourcePlace(DeviceThread thread) {
        Place innermost = thread.frame.routine.placeAt(thread.position());
        Place place = innermost;
        for (Frame frame = thread.frame.caller; frame != null && place.source() == null; frame = frame.caller) {
            place = frame.routine.placeAt(frame.resumeAt - 1);
        }
        return place.source() == null ? innermost : place;
    }

    KernelState state(long instructions) {
        Kernel kernel = block.launch.kernel();
        Long counter = TraceDepthRepair.counterOf(kernel.routine);
        return new KernelState(
                kernel.symbol(),
                block.launch.grid().count(),
                block.index,
                Arrays.stream(block.threads).map(Inspection::stateOf).toList(),
                chosen,
                stack(),
                shared(kernel.program()),
                counter == null ? OptionalInt.empty() : OptionalInt.of((int) block.memory.load(counter, Integer.BYTES)),
                instructions);
    }

    private static ThreadState stateOf(DeviceThread thread) {
        return new ThreadState(
                thread.status,
                thread.status == ThreadStatus.AT_BARRIER ? thread.waitsFor : 0,
                thread.status == ThreadStatus.EXITED ? null : nearestSourcePlace(thread));
    }

    private List<Call> stack() {
        if (chosen.block() != block.index || block.threads[chosen.thread()].status == ThreadStatus.EXITED) {
            return List.of();
        }
        DeviceThread thread = block.threads[chosen.thread()];
        List<Call> calls = new ArrayList<>();
        for (Frame frame = thread.frame; frame != null; frame = frame.caller) {
            int position = calls.isEmpty() ? thread.position() : frame.resumeAt - 1;
            calls.add(new Call(frame.routine.placeAt(position), registers(frame)));
        }
        return List.copyOf(calls);
    }

    private static List<Value> registers(Frame frame) {
        List<Value> values = new ArrayList<>();
        frame.routine.code().layout.named.forEach((named, slot) -> {
            Declaration variable = named.variable();
            int parameter = frame.routine.function.parameters().indexOf(variable);
            if (parameter >= 0 || variable.space() == Declaration.Space.REG) {
                boolean packed = variable.space() == Declaration.Space.PARAM && variable.elements() > 1;
                Type type = packed ? Type.B64 : variable.type();
                String text = IntStream.range(
                                0, packed ? Math.ceilDiv(variable.bytes(), Long.BYTES) : variable.elements())
                        .mapToObj(i -> format(type, frame.registers[slot + i]))
                        .collect(Collectors.joining(", "));
                values.add(new Value(parameter >= 0 ? "param " + parameter : named.name(), typeOf(variable), text));
            }
        });
        values.sort(REGISTER_ORDER);
        return List.copyOf(values);
    }

    private List<Value> shared(Program program) {
        List<Value> values = new ArrayList<>();
        program.addresses.forEach((variable, address) -> {
            if (variable.space() == Declaration.Space.SHARED) {
                values.add(new Value(
                        Place.labelOf(variable.name()),
                        typeOf(variable),
                        contents(variable.type(), address, variable.elements())));
            }
        });
        int dynamic = block.launch.dynamicSharedBytes();
        if (dynamic > 0) {
            long address = Memory.addressOf(Memory.SHARED) + program.sharedBytes();
            values.add(new Value("dynamic shared memory", "b8[" + dynamic + "]", contents(Type.B8, address, dynamic)));
        }
        return List.copyOf(values);
    }

    private String contents(Type type, long address, int elements) {
        int shown = Math.min(elements, ELEMENTS_SHOWN);
        String text = type == Type.B8
                ? HexFormat.ofDelimiter(" ").formatHex(block.memory.read(address, shown))
                : IntStream.range(0, shown)
                        .mapToObj(i -> format(type, block.memory.load(address + (long) i * type.bytes(), type.bytes())))
                        .collect(Collectors.joining(", "));
        return shown < elements ? text + " ..." : text;
    }

    private static String typeOf(Declaration variable) {
        return variable.type().spelling() + (variable.elements() == 1 ? "" : "[" + variable.elements() + "]");
    }

    /** PTX does not say whether bits are signed or an address: small values read best as signed, large ones in hex. */
    private static String format(Type type, long bits) {
        if (type == Type.PRED) {
            return String.valueOf((bits & 1) != 0);
        }
        if (type.isFloat()) {
            return type == Type.F64 ? String.valueOf(type.toDouble(bits)) : String.valueOf((float) type.toDouble(bits));
        }
        int unused = Long.SIZE - type.bits();
        long signed = bits << unused >> unused;
        return signed == (int) signed ? Long.toString(signed) : "0x" + Long.toHexString(bits);
    }
}
