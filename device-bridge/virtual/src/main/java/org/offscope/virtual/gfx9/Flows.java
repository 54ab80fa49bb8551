package org.offscope.virtual.gfx9;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.gfx9.Encoding;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.MachineCode;
import org.offscope.image.gfx9.Operand;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.FrameUses;

/** Works out the {@link Flow} of each instruction of a function, and what they do with its frame. A slot is a register of 32 bits. */
final class Flows {
    /** The registers in which a call passes its arguments and its results. */
    static final int[] ARGUMENTS =
            IntStream.range(Registers.FIRST_VECTOR, Registers.FIRST_VECTOR + 31).toArray();

    /** From these on, slots stand for the address of an offset in the frame, for the pointer that lies there, and for the kept result of a call. */
    static final int FRAME_ADDRESS = 1 << 24;

    static final int FRAME_POINTER = 2 << 24;
    static final int KEPT = 3 << 24;

    /** How far before its compare-and-swap the first load of an atomic loop may stand, and a quarter of how far a real's last operation from its store. */
    private static final int REACH = 96;

    private static final int[] NONE = {};

    private final CodeObject image;
    private final GfxCode code;
    private final Body body;
    private final FrameValues values;
    final Flow[] all;

    Flows(CodeObject image, GfxCode code, FrameValues values) {
        this.image = image;
        this.code = code;
        this.values = values;
        body = code.body;
        all = IntStream.rangeClosed(0, body.size())
                .mapToObj(index ->
                        index == body.size() ? new Flow(Flow.Kind.RETURN, NONE, NONE) : flowOf(index, body.get(index)))
                .toArray(Flow[]::new);
        IntStream.range(0, body.size())
                .filter(index -> all[index].kind == Flow.Kind.STORE)
                .forEach(index -> all[index].realBytes = realBytesOf(index));
    }

    static IntStream registersOf(List<Operand> operands) {
        return operands.stream()
                .filter(each -> Registers.numberOf(each) >= 0)
                .flatMapToInt(
                        each -> IntStream.range(Registers.numberOf(each), Registers.numberOf(each) + each.words()));
    }

    /** The upper half of a wide source may be a register that holds nothing, so only the lower counts. A constant's slot is never written. */
    private static int[] firstOf(List<Operand> operands) {
        return operands.stream()
                .mapToInt(each -> Registers.numberOf(each) < 0 ? Registers.COUNT : Registers.numberOf(each))
                .toArray();
    }

    private Flow flowOf(int index, Instruction each) {
        int[] targets = registersOf(each.targets()).toArray();
        Optional<AtomicOperations.Atomic> atomic = AtomicOperations.of(each);
        if (atomic.isEmpty() && MemoryOperations.bytesOf(each) == 0) {
            return each.encoding().isScalar() ? scalar(each, targets) : vector(each, targets);
        }
        Flow flow = atomic.isPresent()
                ? new Flow(
                        Flow.Kind.ATOMIC,
                        IntStream.of(atomic.get().expected(), atomic.get().operand())
                                .filter(register -> register >= 0)
                                .toArray(),
                        targets)
                : targets.length > 0
                        ? new Flow(Flow.Kind.LOAD, NONE, targets)
                        : new Flow(
                                Flow.Kind.STORE,
                                registersOf(each.sources().subList(1, each.isPaired() ? 3 : 2))
                                        .toArray(),
                                NONE);
        flow.slotBytes = Integer.BYTES;
        flow.writesAllLanes = each.encoding() == Encoding.SMEM;
        flow.address = Registers.numberOf(each.sources().getFirst());
        flow.frameOffset = values.offsets[index];
        FrameValues.Pointer pointer = values.pointers.get(index);
        if (pointer != null) {
            flow.pointer = (pointer.isLoaded() ? FRAME_POINTER : FRAME_ADDRESS) + pointer.offset();
            flow.isPointerLoaded = pointer.isLoaded();
        }
        flow.order = switch (atomic.map(AtomicOperations.Atomic::verb).orElse("")) {
            case "" ->
                each.isCoherent() || (flow.kind == Flow.Kind.LOAD && flow.frameOffset < 0 && beginsSwapLoop(index))
                        ? Flow.Order.ATOMIC
                        : Flow.Order.PLAIN;
            case "cmpswap" -> Flow.Order.SWAP;
            case "swap", "inc" -> Flow.Order.SYNCHRONISING;
            case "add", "or" -> Flow.Order.ACCUMULATING;
            default -> Flow.Order.ATOMIC;
        };
        flow.realBytes = atomic.filter(found -> found.type().startsWith("f"))
                .map(AtomicOperations.Atomic::bytes)
                .orElse(0);
        return flow;
    }

    /** A compiler begins the loop that it makes of an atomic with a plain load, on the same line or from the same registers. */
    private boolean beginsSwapLoop(int index) {
        return body.find(index, REACH, later -> later.name().matches(".*_cmp(swap|st).*")).stream()
                .anyMatch(swap -> Objects.equals(code.sourceAt(swap), code.sourceAt(index))
                        || body.get(swap)
                                .sources()
                                .getFirst()
                                .equals(body.get(index).sources().getFirst()));
    }

    private static Flow scalar(Instruction each, int[] written) {
        String name = each.name();
        boolean readsTarget = each.encoding() == Encoding.SOPK && !name.matches("s_(movk|getreg).*");
        int[] sources = IntStream.concat(
                        IntStream.of(firstOf(readsTarget ? each.targets() : each.sources())),
                        name.matches("s_(cselect|addc|subb|cbranch_scc).*")
                                ? IntStream.of(Registers.SCC)
                                : name.startsWith("s_cbranch_vcc") ? IntStream.of(Operand.VCC) : IntStream.empty())
                .toArray();
        int[] targets = IntStream.concat(
                        name.startsWith("s_cmpk") ? IntStream.empty() : IntStream.of(written),
                        ScalarOperations.setsCondition(each) ? IntStream.of(Registers.SCC) : IntStream.empty())
                .toArray();
        Flow flow = switch (name) {
            case "s_swappc_b64" ->
                new Flow(
                        Flow.Kind.CALL,
                        ARGUMENTS,
                        IntStream.concat(IntStream.of(ARGUMENTS), IntStream.of(targets))
                                .toArray());
            case "s_setpc_b64" -> new Flow(Flow.Kind.RETURN, NONE, NONE);
            default ->
                new Flow(
                        Body.writesExec(each) || each.isBranch()
                                ? Flow.Kind.BRANCH
                                : sources.length == 2 && name.matches("s_(and|or)_b64")
                                        ? (name.contains("and") ? Flow.Kind.BOTH : Flow.Kind.EITHER)
                                        : sources.length == 0 || name.startsWith("s_mov")
                                                ? Flow.Kind.COPY
                                                : name.matches("s_(and|or|andn2|orn2|cselect)_.*")
                                                        ? Flow.Kind.ASSEMBLE
                                                        : Flow.Kind.COMPUTE,
                        sources,
                        targets);
        };
        flow.writesAllLanes = flow.kind != Flow.Kind.CALL;
        return flow;
    }

    private static Flow vector(Instruction each, int[] targets) {
        Mnemonic mnemonic = Mnemonic.of(each.name());
        int[] sources = firstOf(
                VectorOperations.accumulates(mnemonic)
                        ? Stream.concat(each.sources().stream(), each.targets().stream())
                                .toList()
                        : each.sources());
        Flow flow = switch (mnemonic.verb()) {
            case "cndmask" -> new Flow(Flow.Kind.SELECT, new int[] {sources[1], sources[0], sources[2]}, targets);
            case "writelane", "readlane", "readfirstlane", "swap" -> new Flow(Flow.Kind.COPY, NONE, targets);
            case "mov", "pk_mov", "accvgpr_read", "accvgpr_write", "accvgpr_mov" ->
                new Flow(
                        Flow.Kind.ASSEMBLE,
                        targets.length == 1
                                ? sources
                                : IntStream.concat(IntStream.of(sources), registersOf(each.sources()))
                                        .toArray(),
                        targets);
            case "lshlrev", "lshrrev", "ashrrev", "bfe" -> new Flow(Flow.Kind.COPY, sources, targets);
            case "and" ->
                new Flow(
                        Scalar.constantOf(each.sources().getFirst(), "b32").stream()
                                        .anyMatch(mask -> mask <= 0xffff && (mask & (mask + 1)) == 0)
                                ? Flow.Kind.COPY
                                : Flow.Kind.ASSEMBLE,
                        sources,
                        targets);
            case "or", "or3", "and_or", "lshl_or", "bfi", "perm", "alignbit", "pack" ->
                new Flow(Flow.Kind.ASSEMBLE, sources, targets);
            default ->
                new Flow(
                        each.name().contains("permute")
                                ? Flow.Kind.SHARE
                                : mnemonic.verb().startsWith("pk_") && sources.length > 0
                                        ? Flow.Kind.ASSEMBLE
                                        : Flow.Kind.COMPUTE,
                        sources,
                        targets);
        };
        flow.writesAllLanes = targets.length > 0 && targets[0] < Registers.FIRST_VECTOR;
        flow.realBytes = mnemonic.isReal()
                ? Mnemonic.bitsOf(mnemonic.result().startsWith("f") ? mnemonic.result() : mnemonic.source()) / Byte.SIZE
                : 0;
        return flow;
    }

    /** A store has no type, so this looks back for the floating-point instruction that made its value, through moves and variables. */
    private int realBytesOf(int index) {
        int register = all[index].sources[0];
        int variable = -1;
        for (int at = index - 1; at >= Math.max(0, index - 4 * REACH) && (register >= 0 || variable >= 0); at--) {
            Flow flow = all[at];
            int wanted = register;
            if (variable >= 0
                    ? flow.kind == Flow.Kind.STORE && flow.frameOffset == variable
                    : IntStream.of(flow.targets).anyMatch(each -> each == wanted)) {
                if (flow.kind == Flow.Kind.CALL) {
                    return calleeOf(at).endsWith("_f64")
                            ? Double.BYTES
                            : calleeOf(at).endsWith("_f32") ? Float.BYTES : 0;
                } else if (flow.kind == Flow.Kind.COMPUTE) {
                    return flow.realBytes < Float.BYTES ? 0 : flow.realBytes;
                }
                variable = flow.kind == Flow.Kind.LOAD ? flow.frameOffset : -1;
                register = IntStream.of(flow.sources)
                        .filter(each -> each != Registers.COUNT)
                        .findFirst()
                        .orElse(-1);
            }
        }
        return 0;
    }

    private String calleeOf(int call) {
        return Optional.ofNullable(values.callees.get(call))
                .flatMap(image.machineCode::functionAt)
                .map(MachineCode.Function::symbol)
                .orElse("");
    }

    /** Values keep their origins through a spill. */
    FrameUses uses() {
        FrameUses uses = new FrameUses();
        Map<Integer, Set<Long>> origins = new HashMap<>();
        for (int i = 0; i < body.size(); i++) {
            Flow flow = all[i];
            int index = i;
            Set<Long> from = new HashSet<>();
            IntStream.concat(IntStream.of(flow.sources), IntStream.of(flow.address))
                    .forEach(slot ->
                            from.addAll(flow.kind == Flow.Kind.CALL ? Set.of() : origins.getOrDefault(slot, Set.of())));
            values.escapes.getOrDefault(i, List.of()).forEach(offset -> uses.addRead(index, offset));
            boolean isSpill = FrameValues.isSpill(body.get(i));
            if (flow.kind == Flow.Kind.CALL) {
                addCall(uses, i);
            } else if (flow.frameOffset < 0) {
                if (flow.kind == Flow.Kind.STORE || flow.kind == Flow.Kind.ATOMIC) {
                    uses.addEffect(i);
                }
            } else if (flow.kind == Flow.Kind.STORE && isSpill) {
                origins.put(FRAME_POINTER + flow.frameOffset, from);
            } else if (flow.kind == Flow.Kind.STORE) {
                uses.addWrite(i, flow.frameOffset, from);
            } else if (isSpill) {
                from.addAll(origins.getOrDefault(FRAME_POINTER + flow.frameOffset, Set.of()));
            } else {
                uses.addRead(i, flow.frameOffset);
                from.add((long) flow.frameOffset);
            }
            IntStream.of(flow.targets).forEach(slot -> origins.put(slot, from.size() > Long.SIZE ? Set.of() : from));
        }
        return uses;
    }

    private void addCall(FrameUses uses, int index) {
        String callee = calleeOf(index);
        FileLine declared = image.machineCode.lineAt(body.addressOf(index));
        Long bytes = values.firstArguments.get(index);
        if (!callee.contains("__kmpc_")) {
            uses.addEffect(index);
        } else if (callee.equals(FrameUses.ALLOCATOR) && declared != null && bytes != null) {
            uses.add(new FrameUses.Allocation(declared, bytes, index + 1, KEPT + index));
        }
    }
}
