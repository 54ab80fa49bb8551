package org.offscope.virtual.ptx;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Function;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.KernelState.Value;
import org.offscope.virtual.Place;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.FrameUses;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.source.SourceLine;

/** A decoded function: an operation for each instruction, and a last one that returns. */
public final class PtxCode extends Code {
    /** By prefix, then by number, so that %r9 comes before %r10. */
    private static final Comparator<Value> REGISTER_ORDER = Comparator.comparing(
                    (Value value) -> value.name().startsWith("%"))
            .thenComparing(value -> value.name().replaceFirst("\\d+$", ""))
            .thenComparingInt(value -> value.name().length())
            .thenComparing(Value::name);

    private static final int LANES = FrameLayout.LANES;

    private final Function function;
    private final FrameLayout layout;
    private final Operation prologue;
    private final Flows flows;
    private final @Nullable SourceLine[] lines;

    PtxCode(
            Function function,
            FrameLayout layout,
            Operation prologue,
            Operation[] operations,
            Effect[] effects,
            int[][] successors,
            Flows flows) {
        super(operations, effects, successors);
        this.flows = flows;
        this.function = function;
        this.layout = layout;
        this.prologue = prologue;
        lines = new SourceLine[operations.length];
        for (int i = 0; i < function.body().size(); i++) {
            lines[i] = Routine.sourceOf(function.body().get(i));
        }
    }

    /** What starts a wave in this kernel. Each argument lies at the next offset that fits its alignment. */
    public Consumer<Wave> starting(MemorySegment arguments) {
        long[] words = new long[layout.parameters.length];
        int word = 0;
        int offset = 0;
        for (Declaration parameter : function.parameters()) {
            offset = parameter.alignedFrom(offset);
            MemorySegment.copy(
                    arguments, offset, MemorySegment.ofArray(words), (long) word * Long.BYTES, parameter.bytes());
            offset += parameter.bytes();
            word += Math.ceilDiv(parameter.bytes(), Long.BYTES);
        }
        long[][] values = LongStream.of(words)
                .mapToObj(each -> Lanes.uniform(LANES, each))
                .toArray(long[][]::new);
        return wave -> {
            for (int i = 0; i < values.length; i++) {
                wave.registers[layout.parameters[i]] = values[i];
            }
            prologue.execute(wave);
        };
    }

    /** The lists differ in length only in a call through a pointer of the wrong type, which hardware does not check. */
    void call(Wave wave, int[] arguments, int[] results) {
        long[][] caller = wave.registers;
        wave.call(this);
        wave.frame().results = results;
        for (int i = 0; i < Math.min(arguments.length, layout.parameters.length); i++) {
            Lanes.copy(wave.mask, caller[arguments[i]], wave.registers[layout.parameters[i]]);
        }
        prologue.execute(wave);
    }

    @Override
    public String symbol() {
        return function.name();
    }

    @Override
    public @Nullable SourceLine sourceAt(int index) {
        return lines[index];
    }

    @Override
    public Place placeAt(int index) {
        List<Instruction> body = function.body();
        if (body.isEmpty()) {
            return new Place(function.name(), "ret", 0, null, false);
        }
        int lined = index;
        while (lined > 0 && lines[lined] == null) {
            lined--;
        }
        // A prologue has no line of its own, and takes the function's first.
        while (lined < body.size() && lines[lined] == null) {
            lined++;
        }
        Instruction instruction = body.get(Math.min(index, body.size() - 1));
        String text = index < body.size() ? instruction.text() : "ret";
        return new Place(function.name(), text, instruction.line(), lines[lined], lined == index);
    }

    @Override
    public List<Value> registers(Frame frame, int lane) {
        List<Value> values = new ArrayList<>();
        layout.named.forEach((named, slots) -> {
            Declaration variable = named.variable();
            int parameter = function.parameters().indexOf(variable);
            if (parameter >= 0 || variable.space() == Declaration.Space.REG) {
                boolean packed = variable.space() == Declaration.Space.PARAM && variable.elements() > 1;
                String text = IntStream.of(slots)
                        .mapToLong(slot -> layout.isPredicate(slot)
                                ? frame.registers[slot][0] >>> lane
                                : frame.registers[slot][lane])
                        .mapToObj(bits -> SharedValues.format(packed ? Type.B64 : variable.type(), bits))
                        .collect(Collectors.joining(", "));
                values.add(new Value(
                        parameter >= 0 ? "param " + parameter : named.name(), SharedValues.typeOf(variable), text));
            }
        });
        values.sort(REGISTER_ORDER);
        return List.copyOf(values);
    }

    @Override
    protected long[][] registersFor(Wave wave, long[][] before) {
        return before.length > 0 ? before : layout.newRegisters();
    }

    @Override
    protected int localBytes() {
        return layout.localBytes();
    }

    @Override
    protected int localAlignment() {
        return layout.localAlignment();
    }

    @Override
    public FrameUses frameUses() {
        return SlotReader.read(this, function.body());
    }

    @Override
    public long value(Wave wave, Frame frame, int slot, int lane) {
        return layout.isPredicate(slot) ? 0 : frame.registers[slot][lane];
    }

    @Override
    public long lanesWhere(Frame frame, int slot) {
        return frame.registers[slot][0];
    }

    @Override
    public int depotOffset() {
        return layout.depotOffset();
    }

    @Override
    public Unset unset() {
        return new Unset(layout.depotOffset(), layout.depotOffset() + layout.depotBytes());
    }

    @Override
    public Flow flowAt(int index) {
        return flows.at(index);
    }

    @Override
    public int[] parameterSlots() {
        return layout.parameters;
    }

    @Override
    public int[] resultSlots() {
        return layout.results;
    }

    @Override
    public boolean hasConstant(long bits, int bytes) {
        return layout.hasConstant(bits, -1L >>> -(bytes * Byte.SIZE));
    }

    @Override
    public OptionalInt register(String name, int index) {
        boolean isSet = function.body().stream()
                .limit(index)
                .anyMatch(each -> each.operands().indexOf(new Operand.Name(name, 0)) == 0);
        return layout.named.entrySet().stream()
                .filter(slots -> isSet && slots.getKey().name().equals(name))
                .mapToInt(slots -> slots.getValue()[0])
                .filter(slot -> !layout.isPredicate(slot))
                .findFirst();
    }

    @Override
    public boolean isKernel() {
        return function.kernel();
    }
}
