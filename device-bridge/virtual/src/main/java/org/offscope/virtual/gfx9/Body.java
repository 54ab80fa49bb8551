package org.offscope.virtual.gfx9;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.offscope.image.gfx9.Encoding;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.MachineCode;
import org.offscope.image.gfx9.Operand;

/** A function's instructions, and how control goes through them. One more index stands for its end. */
final class Body {
    final List<Instruction> instructions;
    final int[][] successors;
    private final long[] addresses;

    Body(List<Instruction> instructions) {
        this.instructions = instructions;
        addresses = instructions.stream().mapToLong(Instruction::address).toArray();
        successors =
                IntStream.rangeClosed(0, size()).mapToObj(this::successorsOf).toArray(int[][]::new);
    }

    int size() {
        return instructions.size();
    }

    Instruction get(int index) {
        return instructions.get(index);
    }

    /** Negative if no instruction begins there. */
    int indexAt(long address) {
        return Arrays.binarySearch(addresses, address);
    }

    long addressOf(int index) {
        return index < size()
                ? addresses[index]
                : size() == 0 ? 0 : instructions.getLast().end();
    }

    /** Where a branch leads within the function, as a far one does through the program counter; otherwise negative. */
    int targetOf(int index) {
        Instruction each = get(index);
        return each.isBranch()
                ? indexAt(each.branchTarget())
                : each.name().equals("s_setpc_b64") && index >= 3
                        ? indexAt(MachineCode.addressMadeAt(instructions, index - 3)
                                .orElse(-1))
                        : -1;
    }

    private int[] successorsOf(int index) {
        if (index == size()) {
            return new int[0];
        }
        int target = targetOf(index);
        return switch (get(index).name()) {
            case "s_branch", "s_setpc_b64", "s_endpgm" -> new int[] {target < 0 ? size() : target};
            default -> target < 0 ? new int[] {index + 1} : new int[] {index + 1, target};
        };
    }

    static boolean writesExec(Instruction instruction) {
        return instruction.name().contains("saveexec")
                || instruction.name().startsWith("v_cmpx")
                || instruction.targets().stream()
                        .anyMatch(each -> each.isScalar(Operand.EXEC) || each.isScalar(Operand.EXEC + 1));
    }

    /** The first of the next few instructions that fits, if there is one. */
    OptionalInt find(int after, int reach, Predicate<Instruction> wanted) {
        return IntStream.range(after + 1, Math.min(size(), after + 1 + reach))
                .filter(index -> wanted.test(get(index)))
                .findFirst();
    }

    /** Whether an instruction may read the pair of scalars that this one writes last. It looks only a little way ahead. */
    boolean isCarryUsed(int index) {
        Operand carry = get(index).targets().getLast();
        Predicate<Instruction> mayRead = each -> each.encoding() == Encoding.SOPK
                || each.name().matches("s_cbranch_vcc.*|s_(swap|set)pc_b64|s_(cmov|bitset).*|v_div_fmas.*")
                || each.sources().stream()
                        .anyMatch(source -> source.kind() == Operand.Kind.SCALAR
                                && source.number() <= carry.number() + 1
                                && source.number() + source.words() > carry.number());
        BitSet seen = new BitSet();
        Deque<Integer> open = new ArrayDeque<>(List.of(index + 1));
        while (!open.isEmpty()) {
            int at = open.pop();
            if (at == size() || seen.get(at)) {
                continue;
            }
            seen.set(at);
            if (seen.cardinality() > 200 || mayRead.test(get(at))) {
                return true;
            }
            if (!get(at).targets().contains(carry)) {
                IntStream.of(successors[at]).forEach(open::push);
            }
        }
        return false;
    }

    /** The instructions that only keep the wave's books: EXEC, spills and waits. Their lanes are not those of their line. */
    BitSet bookkeeping() {
        BitSet found = new BitSet();
        boolean inAllLanes = false;
        for (int i = 0; i < size(); i++) {
            Instruction each = get(i);
            boolean writesExec = writesExec(each);
            found.set(
                    i,
                    inAllLanes
                            || writesExec
                            || each.name()
                                    .matches(
                                            "s_(waitcnt|nop|cbranch_.*|(and|or|xor|andn2|orn2)_b64)|v_(read|write)lane_b32")
                            || each.sources().stream().anyMatch(source -> source.isScalar(Operand.EXEC)));
            inAllLanes = writesExec
                    ? each.sources().stream()
                            .anyMatch(source -> Scalar.constantOf(source, "b64").orElse(0) == -1)
                    : inAllLanes;
        }
        return found;
    }
}
