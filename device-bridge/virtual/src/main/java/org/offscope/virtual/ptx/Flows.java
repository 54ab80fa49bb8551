package org.offscope.virtual.ptx;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Operand;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Flow.Kind;
import org.offscope.virtual.exec.Flow.Order;

/** Works out the {@link Flow} of each instruction of a function, when one is first asked for. */
final class Flows {
    /** How far before its compare-and-swap the first load of an atomic loop may stand. */
    private static final int SWAP_LOOP = 32;

    private static final int WIDEST_FIELD = 0xffff;

    private final List<Instruction> body;
    private final FrameLayout layout;
    private final FrameAddresses addresses;
    private final List<Slots> slots = new ArrayList<>();
    private final BitSet loaded = new BitSet();
    private Flow @Nullable [] flows;

    private record Slots(List<Integer> sources, List<Integer> targets, int frameOffset) {}

    Flows(List<Instruction> body, FrameLayout layout, FrameAddresses addresses) {
        this.body = body;
        this.layout = layout;
        this.addresses = addresses;
    }

    void add(Operands decoded) {
        slots.add(new Slots(decoded.sourceOrder, decoded.targetOrder, decoded.frameOffset));
    }

    /** For the one thread that runs an observed kernel. */
    Flow at(int index) {
        if (flows == null) {
            flows = IntStream.rangeClosed(0, body.size()).mapToObj(this::flowOf).toArray(Flow[]::new);
            slots.clear();
        }
        return flows[index];
    }

    private Flow flowOf(int index) {
        if (index == body.size()) {
            return new Flow(Kind.RETURN, new int[0], new int[0]);
        }
        Instruction instruction = body.get(index);
        List<String> opcode = List.of(instruction.opcode().split("\\.", -1));
        List<Integer> sources = new ArrayList<>(slots.get(index).sources);
        int guard = instruction.guard() == null || sources.isEmpty() ? -1 : sources.removeFirst();
        Kind kind = sources.isEmpty() && !opcode.contains("ret") && !opcode.contains("bra") && !opcode.contains("call")
                ? Kind.COPY
                : kindOf(instruction, opcode, sources);
        int address = kind == Kind.LOAD || kind == Kind.STORE
                ? sources.removeLast()
                : kind == Kind.ATOMIC ? sources.removeFirst() : -1;
        Flow flow = new Flow(kind, toArray(sources), toArray(slots.get(index).targets));
        flow.guard = guard;
        flow.negation = instruction.guard() instanceof Operand.Not ? -1 : 0;
        flow.address = address;
        flow.frameOffset = slots.get(index).frameOffset;
        flow.realBytes = opcode.contains("f64") ? Double.BYTES : opcode.contains("f32") ? Float.BYTES : 0;
        if (address >= 0) {
            String pointer = addresses.pointerOf(addressIn(instruction));
            flow.pointer = pointer == null ? -1 : layout.slotOf(instruction, pointer);
            flow.isPointerLoaded = loaded.get(Math.max(0, flow.pointer));
            flow.order = orderOf(index, kind, opcode);
        }
        if (kind == Kind.LOAD || kind == Kind.ASSEMBLE) {
            IntStream.of(flow.targets).forEach(loaded::set);
        }
        return flow;
    }

    private static int[] toArray(List<Integer> slots) {
        return slots.stream().mapToInt(Integer::intValue).toArray();
    }

    private Kind kindOf(Instruction instruction, List<String> opcode, List<Integer> sources) {
        boolean isPlain = instruction.operands().stream().noneMatch(Operand.Not.class::isInstance);
        boolean ofTwoPredicates =
                isPlain && sources.size() == 2 && sources.stream().allMatch(layout::isPredicate);
        boolean ofParameter = opcode.contains("param")
                && !(addressIn(instruction) instanceof Operand.Name name
                        && name.name().startsWith("%"));
        return switch (opcode.getFirst()) {
            case "ld", "ldu" -> ofParameter ? Kind.ASSEMBLE : Kind.LOAD;
            case "st" -> ofParameter ? Kind.ASSEMBLE : Kind.STORE;
            case "atom", "red" -> Kind.ATOMIC;
            case "mov", "bfi", "prmt" -> Kind.ASSEMBLE;
            case "cvta", "shl", "shr", "bfe" -> Kind.COPY;
            case "cvt" -> opcode.stream().anyMatch(part -> part.matches("b?f\\d+.*")) ? Kind.COMPUTE : Kind.COPY;
            case "selp" -> isPlain && sources.size() == 3 ? Kind.SELECT : Kind.COMPUTE;
            case "or" -> ofTwoPredicates ? Kind.EITHER : Kind.ASSEMBLE;
            case "and" -> ofTwoPredicates ? Kind.BOTH : takesField(instruction) ? Kind.COPY : Kind.ASSEMBLE;
            case "bra", "brx" -> Kind.BRANCH;
            case "shfl", "vote", "match", "redux" -> Kind.SHARE;
            case "call" -> Kind.CALL;
            case "ret" -> Kind.RETURN;
            default -> Kind.COMPUTE;
        };
    }

    /** Any other mask may be clearing a bit field in a word that is not written yet. */
    private static boolean takesField(Instruction and) {
        return and.operands().getLast() instanceof Operand.Whole(long mask)
                && mask > 0
                && mask <= WIDEST_FIELD
                && (mask & (mask + 1)) == 0;
    }

    private static Operand addressIn(Instruction instruction) {
        return instruction.operands().stream()
                .flatMap(operand -> operand instanceof Operand.Address(Operand base) ? Stream.of(base) : Stream.empty())
                .findFirst()
                .orElse(new Operand.Whole(0));
    }

    private Order orderOf(int index, Kind kind, List<String> opcode) {
        if (opcode.contains("cas")) {
            return Order.SWAP;
        } else if (!Collections.disjoint(opcode, Set.of("exch", "inc", "acquire", "release", "acq_rel"))) {
            return Order.SYNCHRONISING;
        } else if (kind == Kind.ATOMIC) {
            return opcode.contains("or") || opcode.contains("add") ? Order.ACCUMULATING : Order.ATOMIC;
        }
        // A compiler begins the loop that it makes of an atomic with a plain load.
        boolean beginsLoop = kind == Kind.LOAD
                && body.subList(index, Math.min(body.size(), index + SWAP_LOOP)).stream()
                        .anyMatch(later -> later.opcode().startsWith("atom")
                                && later.opcode().contains(".cas")
                                && addressIn(later).equals(addressIn(body.get(index))));
        return beginsLoop || opcode.contains("volatile") || opcode.contains("relaxed") ? Order.ATOMIC : Order.PLAIN;
    }
}
