package org.offscope.virtual.gfx9;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.Die;
import org.offscope.image.dwarf.Dwarf;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.gfx9.MachineCode;
import org.offscope.image.gfx9.Operand;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Place;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.FrameUses;
import org.offscope.virtual.exec.LocalMemory;
import org.offscope.virtual.exec.Probe;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.source.SourceLine;

/** A decoded function. */
final class GfxCode extends Code {
    final Body body;

    private final CodeObject image;
    private final MachineCode.Function function;
    private final FrameValues values;
    private final @Nullable SourceLine[] lines;
    private final BitSet bookkeeping;

    /** The registers that it names, and the arrays that hold them. */
    private final int[] used;

    private final int[] pairs;

    private @Nullable Flows flows;
    private @Nullable Unset unset;

    private GfxCode(
            CodeObject image, MachineCode.Function function, Body body, FrameValues values, Translator translated) {
        super(translated.operations, translated.effects, body.successors);
        this.image = image;
        this.function = function;
        this.body = body;
        this.values = values;
        bookkeeping = body.bookkeeping();
        lines = new SourceLine[body.size() + 1];
        Map<FileLine, SourceLine> shared = new HashMap<>();
        for (int i = 0; i < body.size(); i++) {
            FileLine line = image.machineCode.lineAt(body.addressOf(i));
            lines[i] = line == null ? null : shared.computeIfAbsent(line, CodeObject::sourceOf);
        }
        used = body.instructions.stream()
                .flatMapToInt(
                        each -> IntStream.concat(Flows.registersOf(each.targets()), Flows.registersOf(each.sources())))
                .filter(register -> register < Registers.COUNT)
                .distinct()
                .sorted()
                .toArray();
        pairs = IntStream.of(used)
                .filter(register -> register >= Registers.FIRST_VECTOR)
                .map(Registers::pairOf)
                .distinct()
                .toArray();
    }

    static GfxCode of(CodeObject image, MachineCode.Function function) {
        Body body = new Body(image.instructionsAt(function.address()));
        FrameValues values = new FrameValues(image, body, image.isKernel(function.symbol()));
        return new GfxCode(
                image, function, body, values, new Translator(image, body, index -> values.offsets[index] >= 0));
    }

    void enter(Wave wave) {
        wave.call(this);
        wave.frame().results = Flows.ARGUMENTS;
    }

    @Override
    protected long[][] registersFor(Wave wave, long[][] before) {
        long[][] file = wave.registers.length > 0 ? wave.registers : Registers.create();
        Registers.provide(file, pairs);
        return file;
    }

    @Override
    protected int stackPointer(Wave wave) {
        return (int) Math.min(LocalMemory.MAX_BYTES, wave.registers[0][Registers.STACK_POINTER] / image.stackScale());
    }

    /** A kernel that calls nothing has no stack pointer, and all of its scratch for a frame. */
    @Override
    protected int localBytes() {
        return values.frameBytes == 0 && isKernel() ? image.scratchOf(symbol()) : values.frameBytes;
    }

    @Override
    protected int localAlignment() {
        return values.alignment;
    }

    @Override
    public int depotOffset() {
        return 0;
    }

    /** Arguments come before the variables and spills after them, and only DWARF tells where. */
    @Override
    public synchronized Unset unset() {
        if (unset == null) {
            List<Die> variables = image.entriesOf(symbol()).stream()
                    .flatMap(Die::descendants)
                    .filter(die -> die.tag() == Dwarf.TAG_VARIABLE && die.frameOffset() >= 0)
                    .toList();
            unset = new Unset(
                    (int) variables.stream().mapToLong(Die::frameOffset).min().orElse(0), (int) variables.stream()
                            .mapToLong(die -> die.frameOffset() + die.type().bytes())
                            .max()
                            .orElse(0));
        }
        return unset;
    }

    private synchronized Flows flows() {
        flows = flows != null ? flows : new Flows(image, this, values);
        return flows;
    }

    @Override
    public Flow flowAt(int index) {
        Flows known = flows;
        return (known != null ? known : flows()).all[index];
    }

    @Override
    public FrameUses frameUses() {
        return flows().uses();
    }

    @Override
    public int[] parameterSlots() {
        return Flows.ARGUMENTS;
    }

    @Override
    public int[] resultSlots() {
        return Flows.ARGUMENTS;
    }

    @Override
    public boolean isKernel() {
        return image.isKernel(symbol());
    }

    @Override
    public long value(Wave wave, Frame frame, int slot, int lane) {
        if (slot >= Flows.KEPT) {
            long[] kept = frame.kept.get(slot - Flows.KEPT);
            return kept == null ? 0 : resolve(wave, lane, kept[lane]);
        } else if (slot >= Flows.FRAME_ADDRESS) {
            long address = Accesses.localAddress(wave, lane) + frame.localBase() + slot % Flows.FRAME_ADDRESS;
            return slot < Flows.FRAME_POINTER
                    ? address
                    : Probe.reaches(wave.block, address, Long.BYTES)
                            ? resolve(wave, lane, Probe.load(wave.block, address, Long.BYTES))
                            : 0;
        }
        return Registers.word(frame.registers, slot, lane)
                | Registers.word(frame.registers, slot + 1, lane) << Integer.SIZE;
    }

    @Override
    public long lanesWhere(Frame frame, int slot) {
        return slot < Registers.SCC ? Registers.scalarPair(frame.registers, slot) : 0;
    }

    @Override
    public long resolve(Wave wave, int lane, long pointer) {
        return Addresses.resolve(wave, lane, pointer);
    }

    /** A double comes a half at a time, and its upper half tells. */
    @Override
    public boolean hasConstant(long bits, int bytes) {
        int wanted = (int) (bytes == Long.BYTES ? bits >>> Integer.SIZE : bits);
        return body.instructions.stream()
                .flatMap(each -> each.sources().stream())
                .anyMatch(source -> source.literal() == wanted);
    }

    @Override
    public String symbol() {
        return function.symbol();
    }

    @Override
    public @Nullable SourceLine sourceAt(int index) {
        return bookkeeping.get(index) ? null : lines[index];
    }

    @Override
    public Place placeAt(int index) {
        int lined = index;
        while (lined > 0 && lines[lined] == null) {
            lined--;
        }
        while (lined < body.size() && lines[lined] == null) {
            lined++;
        }
        return new Place(
                symbol(),
                index < body.size() ? body.get(index).text() : "(end)",
                (int) -body.addressOf(index),
                lines[lined],
                lined == index);
    }

    /** All calls of a wave share its registers, so these are the innermost call's. */
    @Override
    public List<KernelState.Value> registers(Frame frame, int lane) {
        List<KernelState.Value> shown = new ArrayList<>(List.of(
                new KernelState.Value("exec", "b64", "0x%016x".formatted(lanesWhere(frame, Operand.EXEC))),
                new KernelState.Value("vcc", "b64", "0x%016x".formatted(lanesWhere(frame, Operand.VCC))),
                new KernelState.Value("scc", "b1", String.valueOf(frame.registers[0][Registers.SCC]))));
        for (int register : used) {
            String name = register >= Registers.FIRST_ACCUMULATOR
                    ? "a"
                    : register >= Registers.FIRST_VECTOR ? "v" : register < Operand.VCC - 4 ? "s" : "";
            int word = (int) Registers.word(frame.registers, register, lane);
            if (!name.isEmpty()) {
                shown.add(new KernelState.Value(
                        name + register % Registers.FIRST_VECTOR,
                        "b32",
                        word == (short) word ? String.valueOf(word) : "0x%08x".formatted(word)));
            }
        }
        return shown;
    }
}
