package org.offscope.virtual.gfx9;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongBinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.gfx9.Encoding;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.Operand;
import org.offscope.virtual.exec.ControlFlow;
import org.offscope.virtual.exec.LocalMemory;

/**
 * Follows constants through a function's registers and spills, with a made-up value for the stack pointer. That tells the size of its
 * frame, the functions that it calls, and which variable each access of unoptimised code is for.
 */
final class FrameValues {
    /** The made-up offset of a function's frame. A kernel's is 0. */
    private static final int BASE = 1 << 24;

    // Places other than registers: a word of the frame that a register is spilled to, and one lane of a vector
    // register.
    private static final int SPILLS = 1 << 20;
    private static final int LANES = 1 << 12;

    private static final Pattern SUM = Pattern.compile("[sv]_add(k|_co)?_[iu]32|v_lshl_add_u64|v_mad_[iu]64_[iu]32");

    /** A word that is known. */
    private sealed interface Value {}

    private record Constant(long bits) implements Value {}

    /** It was loaded from an offset of the frame. */
    private record Loaded(int offset) implements Value {}

    /** An index was added to it. */
    private record Indexed(Value pointer) implements Value {}

    /** A variable that an index was added to: an array of the frame or, with {@code isLoaded}, what a pointer there leads to. */
    record Pointer(int offset, boolean isLoaded) {}

    /** By instruction: the offset in the frame that it accesses, or -1. */
    final int[] offsets;

    final Map<Integer, Pointer> pointers = new HashMap<>();

    /** By call: the function's address in the image, and the first argument where it is a constant. */
    final Map<Integer, Long> callees = new HashMap<>();

    final Map<Integer, Long> firstArguments = new HashMap<>();

    /** By instruction, the offsets whose addresses it stores or passes on. */
    final Map<Integer, List<Integer>> escapes = new HashMap<>();

    int frameBytes;
    int alignment = 1;

    private final CodeObject image;
    private final int base;

    /** How many of the stack pointer's bytes make one of a lane's. */
    private final int scale;

    private Map<Integer, Value> known = new HashMap<>();

    FrameValues(CodeObject image, Body body, boolean isKernel) {
        this.image = image;
        base = isKernel ? 0 : BASE;
        scale = image.stackScale();
        offsets = new int[body.size() + 1];
        Arrays.fill(offsets, -1);
        BitSet joins = ControlFlow.joins(body.successors);
        Map<Integer, Map<Integer, Value>> atJoins = new HashMap<>(Map.of(
                0,
                new HashMap<>(
                        isKernel ? Map.of() : Map.of(Registers.STACK_POINTER, new Constant((long) BASE * scale)))));
        for (NavigableSet<Integer> open = new TreeSet<>(Set.of(0)); !open.isEmpty(); ) {
            int at = open.removeFirst();
            known = new HashMap<>(atJoins.get(at));
            for (boolean goesOn = true; goesOn && at < body.size(); at++) {
                take(at, body.get(at));
                goesOn = false;
                for (int next : body.successors[at]) {
                    goesOn |= !joins.get(next);
                    if (joins.get(next)
                            && (atJoins.putIfAbsent(next, new HashMap<>(known)) == null
                                    || atJoins.get(next).entrySet().retainAll(known.entrySet()))) {
                        open.add(next);
                    }
                }
            }
        }
    }

    /** Whether an access is one of a register that the compiler keeps in the frame for a while. */
    static boolean isSpill(Instruction access) {
        return (access.encoding() == Encoding.MUBUF || access.encoding() == Encoding.SCRATCH)
                && !access.sources().isEmpty()
                && !access.sources().getFirst().isVector();
    }

    private @Nullable Value word(Operand operand, int index) {
        OptionalLong constant = Scalar.constantOf(operand, operand.words() > 1 ? "b64" : "b32");
        return constant.isPresent()
                ? new Constant(constant.getAsLong() >>> (index * Integer.SIZE) & Registers.WORD)
                : Registers.numberOf(operand) < 0 ? null : known.get(Registers.numberOf(operand) + index);
    }

    private void set(int place, @Nullable Value value) {
        known.compute(place, (_, _) -> value);
    }

    private void take(int index, Instruction each) {
        List<@Nullable Value> results = each.name().equals("s_swappc_b64")
                ? call(index, each)
                : MemoryOperations.bytesOf(each) > 0 && each.encoding() != Encoding.SMEM
                        ? access(index, each)
                        : compute(each);
        if (ScalarOperations.setsCondition(each) && !each.name().matches("s_(cmp_lg|add)_u32")) {
            known.remove(Registers.SCC);
        }
        for (int t = 0; t < each.targets().size() && !each.name().startsWith("s_cmpk"); t++) {
            Operand target = each.targets().get(t);
            for (int i = 0; i < target.words(); i++) {
                set(Registers.numberOf(target) + i, t == 0 && i < results.size() ? results.get(i) : null);
            }
        }
        if (known.get(Registers.STACK_POINTER) instanceof Constant(long top)) {
            frameBytes = (int) Math.clamp(top / scale - base, frameBytes, LocalMemory.MAX_BYTES);
        }
    }

    private List<@Nullable Value> compute(Instruction each) {
        List<Operand> sources = each.sources();
        Value a = sources.isEmpty() ? null : word(sources.getFirst(), 0);
        Value b = sources.size() < 2 ? null : word(sources.get(1), 0);
        if (each.form() == Instruction.Form.SDWA
                || each.form() == Instruction.Form.DPP
                || each.isNegated(0)
                || each.isAbsolute(0)) {
            return List.of();
        }
        return switch (each.name()) {
            case "s_getpc_b64" -> Arrays.asList(new Constant(each.end()), new Constant(0));
            case "s_getreg_b32" -> Arrays.asList(new Constant(ScalarOperations.hardwareValue(each)));
            case "s_movk_i32" -> Arrays.asList(new Constant((short) each.bits() & Registers.WORD));
            case "s_mov_b32",
                    "s_mov_b64",
                    "v_mov_b32",
                    "v_mov_b64",
                    "v_accvgpr_read_b32",
                    "v_accvgpr_write_b32",
                    "v_accvgpr_mov_b32",
                    "v_readfirstlane_b32" -> Arrays.asList(a, word(sources.getFirst(), 1));
            case "v_pk_mov_b32" ->
                Arrays.asList(word(sources.getFirst(), each.field(11, 1)), word(sources.get(1), each.field(12, 1)));
            case "s_lshr_b64" ->
                Arrays.asList(new Constant(Integer.SIZE).equals(b) ? word(sources.getFirst(), 1) : null);
            case "v_lshrrev_b64" ->
                Arrays.asList(new Constant(Integer.SIZE).equals(a) ? word(sources.get(1), 1) : null);
            case "v_writelane_b32" -> {
                if (b instanceof Constant(long lane)) {
                    set(LANES + Registers.numberOf(each.targets().getFirst()) * Registers.LANES + (int) lane, a);
                }
                yield List.of();
            }
            case "v_readlane_b32" ->
                Arrays.asList(
                        b instanceof Constant(long lane)
                                ? known.get(
                                        LANES + Registers.numberOf(sources.getFirst()) * Registers.LANES + (int) lane)
                                : null);
            // A pointer to scratch is made a flat one only if it is not null.
            case "s_cmp_lg_u32" -> {
                set(Registers.SCC, fold(a, b, (x, y) -> x != y ? 1 : 0));
                yield List.of();
            }
            case "v_cmp_ne_u32" -> Arrays.asList(fold(a, b, (x, y) -> x != y ? 1 : 0));
            case "v_cndmask_b32" ->
                Arrays.asList(
                        word(sources.getLast(), 0) instanceof Constant(long holds) && holds <= 1
                                ? (holds == 0 ? a : b)
                                : null);
            case "s_cselect_b32" ->
                Arrays.asList(known.get(Registers.SCC) instanceof Constant(long holds) ? (holds == 0 ? b : a) : null);
            case "s_lshl_b32" -> Arrays.asList(fold(a, b, (x, y) -> x << y));
            case "s_lshr_b32" -> Arrays.asList(fold(a, b, (x, y) -> x >>> y));
            case "v_lshrrev_b32" -> Arrays.asList(fold(a, b, (x, y) -> y >>> x));
            case "s_or_b32", "v_or_b32" -> Arrays.asList(fold(a, b, (x, y) -> x | y));
            case "s_and_b32" -> {
                alignment = each.targets().getFirst().number() == Registers.STACK_POINTER + 1
                                && a != null
                                && b instanceof Constant(long mask)
                        ? (int) Math.clamp(Long.lowestOneBit(mask) / scale, 1, 1 << 16)
                        : alignment;
                yield Arrays.asList(fold(a, b, (x, y) -> x & y));
            }
            case "s_addk_i32" ->
                Arrays.asList(fold(word(each.targets().getFirst(), 0), new Constant((short) each.bits()), Long::sum));
            case "s_addc_u32", "v_addc_co_u32" ->
                Arrays.asList(new Constant(0).equals(b) ? a : new Constant(0).equals(a) ? b : null);
            default -> SUM.matcher(each.name()).matches() ? sum(each, a, word(sources.getLast(), 0)) : List.of();
        };
    }

    private static @Nullable Value fold(@Nullable Value a, @Nullable Value b, LongBinaryOperator formula) {
        return a instanceof Constant(long x) && b instanceof Constant(long y)
                ? new Constant(formula.applyAsLong(x, y) & Registers.WORD)
                : null;
    }

    private List<@Nullable Value> sum(Instruction each, @Nullable Value first, @Nullable Value last) {
        boolean isPlain = each.sources().size() == 2
                || (each.name().startsWith("v_lshl")
                        && new Constant(0).equals(word(each.sources().get(1), 0)));
        Value a = isPlain ? first : null;
        known.remove(each.encoding().isScalar() ? Registers.SCC : -1);
        if (a instanceof Constant && last instanceof Constant) {
            return Arrays.asList(
                    fold(a, last, Long::sum),
                    fold(word(each.sources().getFirst(), 1), word(each.sources().getLast(), 1), Long::sum));
        }
        List<Value> bases = Stream.of(Optional.ofNullable(a), Optional.ofNullable(last))
                .flatMap(Optional::stream)
                .filter(value -> !(value instanceof Constant(long bits)) || offsetOf(bits) >= 0)
                .toList();
        boolean addsConstant = Stream.of(Optional.ofNullable(a), Optional.ofNullable(last))
                        .flatMap(Optional::stream)
                        .count()
                > bases.size();
        return bases.size() != 1 || each.name().matches("._add_[iu]32")
                ? List.of()
                : Arrays.asList(
                        bases.getFirst() instanceof Indexed
                                ? bases.getFirst()
                                : addsConstant ? null : new Indexed(bases.getFirst()));
    }

    /** Of a function's pointer into its frame; negative for any other number. */
    private int offsetOf(long bits) {
        return base != 0 && bits >= base && bits < base + frameBytes ? (int) bits - base : -1;
    }

    private List<@Nullable Value> access(int index, Instruction each) {
        List<Operand> sources = each.sources();
        Value low = word(sources.getFirst(), 0);
        Value address = switch (each.encoding()) {
            case FLAT ->
                base != 0 || new Constant(Registers.PRIVATE_APERTURE).equals(word(sources.getFirst(), 1)) ? low : null;
            case MUBUF, SCRATCH -> fold(low, word(sources.getLast(), 0), (x, y) -> x + y / scale);
            default -> null;
        };
        long offset = address instanceof Constant(long bits) ? bits + each.offset() - base : -1;
        int at = offset >= 0 && offset < LocalMemory.MAX_BYTES ? (int) offset : -1;
        offsets[index] = at;
        pointers.compute(
                index,
                (_, _) -> !(low instanceof Indexed(Value pointer))
                        ? null
                        : pointer instanceof Loaded(int from)
                                ? new Pointer(from, true)
                                : pointer instanceof Constant(long bits) ? new Pointer(offsetOf(bits), false) : null);
        int words = MemoryOperations.bytesOf(each) / Integer.BYTES;
        if (!each.targets().isEmpty()) {
            return at < 0
                    ? List.of()
                    : isSpill(each)
                            ? IntStream.range(0, words)
                                    .<@Nullable Value>mapToObj(i -> known.get(SPILLS + at + i * Integer.BYTES))
                                    .toList()
                            : Arrays.asList(words == 2 ? new Loaded(at) : null);
        }
        known.values().removeIf(value -> value.equals(new Loaded(at)) || value.equals(new Indexed(new Loaded(at))));
        for (int i = 0; at >= 0 && i < words; i++) {
            set(SPILLS + at + i * Integer.BYTES, isSpill(each) ? word(sources.get(1), i) : null);
        }
        escapes.put(index, isSpill(each) ? List.of() : offsetsIn(Stream.of(Registers.numberOf(sources.get(1)))));
        return List.of();
    }

    private List<Integer> offsetsIn(Stream<Integer> registers) {
        return registers
                .map(each -> known.get(each) instanceof Constant(long bits) ? offsetOf(bits) : -1)
                .filter(offset -> offset >= 0)
                .toList();
    }

    private List<@Nullable Value> call(int index, Instruction each) {
        callees.compute(
                index, (_, _) -> word(each.sources().getFirst(), 0) instanceof Constant(long address) ? address : null);
        firstArguments.compute(
                index, (_, _) -> known.get(Registers.FIRST_VECTOR) instanceof Constant(long bits) ? bits : null);
        BitSet read = new BitSet();
        BitSet written = new BitSet();
        for (Instruction inside :
                callees.containsKey(index) ? image.instructionsAt(callees.get(index)) : List.<Instruction>of()) {
            Flows.registersOf(inside.sources())
                    .filter(register -> !written.get(register))
                    .forEach(read::set);
            Flows.registersOf(inside.targets()).forEach(written::set);
        }
        escapes.put(
                index, offsetsIn(IntStream.of(Flows.ARGUMENTS).filter(read::get).boxed()));
        IntStream.of(Flows.ARGUMENTS)
                .filter(register -> written.isEmpty() || written.get(register) || register < Registers.FIRST_VECTOR + 2)
                .forEach(known::remove);
        return List.of();
    }
}
