package org.offscope.virtual.ptx;

import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Barriers;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Meeting;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Wave;

/** The instructions in which threads meet: barriers, shuffles and votes. */
final class GroupOperations {
    private static final long ALL_LANES = 0xffffffffL;

    /** A lane's result, from the lanes that it has met. What each brought is in the wave's contributions. */
    @FunctionalInterface
    private interface Result {
        long of(Wave wave, long[][] registers, int lane, long group);
    }

    private GroupOperations() {}

    static Operation decode(Opcode opcode, Operands operands) {
        operands.effect = Effect.CONTROL;
        return switch (opcode.name) {
            case "shfl" -> shuffle(opcode, operands);
            case "vote" -> vote(opcode, operands);
            case "match" -> match(opcode, operands);
            case "redux" -> reduce(opcode, operands);
            case "activemask" -> {
                opcode.takeType(Type.B32);
                int d = operands.target();
                yield wave -> Lanes.map(wave, d, d, _ -> wave.mask);
            }
            default ->
                opcode.name.equals("bar") && opcode.take("warp")
                        ? synchroniseWarp(opcode, operands)
                        : barrier(opcode, operands);
        };
    }

    /** With {@code .sync}, an operand says which lanes take part; without, those that are here together. */
    private record Members(int slot, boolean stated, boolean constant) {
        static Members of(Opcode opcode, Operands operands, int index) {
            return opcode.take("sync")
                    ? new Members(operands.source(index, Type.B32), true, operands.literal(index) != null)
                    : new Members(operands.layout.constant(-1), false, true);
        }

        long of(Wave wave) {
            long[] masks = wave.registers[slot];
            long all = masks[wave.firstLane()];
            for (long rest = constant ? 0 : wave.mask; rest != 0; rest &= rest - 1) {
                all |= masks[Long.numberOfTrailingZeros(rest)];
            }
            return stated ? all & ALL_LANES : wave.mask;
        }
    }

    private static Operation synchroniseWarp(Opcode opcode, Operands operands) {
        Members members = Members.of(opcode, operands, 0);
        return wave -> {
            Observer observer = wave.block.observer;
            wave.meet(
                    members.of(wave),
                    observer == null ? Meeting.NOTHING : (_, _, group) -> observer.synchronised(wave, group));
        };
    }

    /** Each lane brings a value, and gets one and a predicate, which holds where its result is not 0. */
    private static Operation exchange(Members members, Operation bringing, int[] targets, Result value, Result truth) {
        return wave -> {
            bringing.execute(wave);
            wave.meet(members.of(wave), (registers, lanes, met) -> {
                long holds = 0;
                for (long rest = lanes; rest != 0; rest &= rest - 1) {
                    int lane = Long.numberOfTrailingZeros(rest);
                    long group = met & (registers[members.slot()][lane] | 1L << lane);
                    holds |= truth.of(wave, registers, lane, group) != 0 ? 1L << lane : 0;
                    registers[targets[0]][lane] = value.of(wave, registers, lane, group);
                }
                registers[targets[1]][0] = (registers[targets[1]][0] & ~lanes) | holds;
            });
        };
    }

    private static Operation bringing(int a) {
        return wave -> Lanes.copy(wave.mask, wave.registers[a], wave.contributions);
    }

    private static long lanesWhere(Wave wave, long group, LongPredicate test) {
        long found = 0;
        for (long rest = group; rest != 0; rest &= rest - 1) {
            found |= test.test(wave.contributions[Long.numberOfTrailingZeros(rest)]) ? rest & -rest : 0;
        }
        return found;
    }

    private static Operation shuffle(Opcode opcode, Operands operands) {
        Type type = opcode.takeType(Type.B32);
        String mode = opcode.requireOneOf("up", "down", "bfly", "idx");
        int[] targets = operands.targetPair(false);
        Operation bringing = bringing(operands.source(1, type));
        int b = operands.source(2, type);
        int c = operands.source(3, type);
        Members members = Members.of(opcode, operands, 4);
        char way = mode.charAt(0);
        return wave -> {
            bringing.execute(wave);
            wave.meet(members.of(wave), (registers, lanes, _) -> {
                long valid = shuffle(way, lanes, wave.contributions, registers[b], registers[c], registers[targets[0]]);
                registers[targets[1]][0] = (registers[targets[1]][0] & ~lanes) | valid;
            });
        };
    }

    /** Returns the lanes whose source lay inside their segment of the warp. The others keep their own value. */
    private static long shuffle(char way, long lanes, long[] values, long[] amounts, long[] controls, long[] to) {
        long valid = 0;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int amount = (int) amounts[lane] & 31;
            int segment = (int) controls[lane] >> 8 & 31;
            int limit = (lane & segment) | ((int) controls[lane] & 31 & ~segment);
            int source = way == 'd'
                    ? lane + amount
                    : way == 'u' ? lane - amount : way == 'b' ? lane ^ amount : (lane & segment) | (amount & ~segment);
            boolean inside = way == 'u' ? source >= limit : source <= limit;
            to[lane] = values[inside ? source : lane];
            valid |= inside ? 1L << lane : 0;
        }
        return valid;
    }

    private static Operation vote(Opcode opcode, Operands operands) {
        String mode = opcode.requireOneOf("all", "any", "uni", "ballot");
        boolean ballot = mode.equals("ballot");
        opcode.takeType(ballot ? Type.B32 : Type.PRED);
        int target = operands.target(operands.get(0), !ballot);
        int spare = operands.layout.reserve(ballot);
        Operands.Condition condition = operands.condition(operands.get(1));
        Operation bringing = wave -> {
            long holds = condition.lanes(wave);
            Lanes.forEach(wave, i -> wave.contributions[i] = holds >>> i & 1);
        };
        Result ayes = (wave, _, _, group) -> lanesWhere(wave, group, vote -> vote != 0);
        Result verdict = (wave, registers, lane, group) ->
                tally(mode, Long.bitCount(ayes.of(wave, registers, lane, group)), Long.bitCount(group));
        Result nothing = (_, _, _, _) -> 0;
        Members members = Members.of(opcode, operands, 2);
        return ballot
                ? exchange(members, bringing, new int[] {target, spare}, ayes, nothing)
                : exchange(members, bringing, new int[] {spare, target}, nothing, verdict);
    }

    private static long tally(String mode, int ayes, int voters) {
        return switch (mode) {
            case "popc" -> ayes;
            case "all", "and" -> ayes == voters ? 1 : 0;
            case "any", "or" -> ayes > 0 ? 1 : 0;
            default -> ayes == 0 || ayes == voters ? 1 : 0;
        };
    }

    private static Operation match(Opcode opcode, Operands operands) {
        Type type = opcode.takeType(Type.B32, Type.B64);
        boolean all = opcode.requireOneOf("all", "any").equals("all");
        int[] targets = operands.targetPair(false);
        Result same = (wave, _, lane, group) ->
                lanesWhere(wave, group, other -> type.truncate(other ^ wave.contributions[lane]) == 0);
        Result everyone = (wave, registers, lane, group) -> same.of(wave, registers, lane, group) == group ? group : 0;
        return exchange(
                Members.of(opcode, operands, 2),
                bringing(operands.source(1, type)),
                targets,
                all ? everyone : same,
                everyone);
    }

    private static Operation reduce(Opcode opcode, Operands operands) {
        Type type = opcode.takeType(Type.U32, Type.S32, Type.B32);
        LongBinaryOperator combination = AtomicOperations.combination(opcode, type);
        int[] targets = {operands.target(), operands.layout.reserve(true)};
        Result combined = (wave, _, _, group) -> {
            long result = type.extend(wave.contributions[Long.numberOfTrailingZeros(group)]);
            for (long rest = group & (group - 1); rest != 0; rest &= rest - 1) {
                result = combination.applyAsLong(
                        result, type.extend(wave.contributions[Long.numberOfTrailingZeros(rest)]));
            }
            return result;
        };
        return exchange(
                Members.of(opcode, operands, 2),
                bringing(operands.source(1, type)),
                targets,
                combined,
                (_, _, _, _) -> 0);
    }

    private static Operation barrier(Opcode opcode, Operands operands) {
        opcode.take("cta");
        opcode.take("aligned");
        String mode = opcode.requireOneOf("sync", "arrive", "red");
        int reducing = mode.equals("red") ? 1 : 0;
        int number = operands.source(reducing, Type.U32);
        int count = operands.count() > 1 + 2 * reducing || mode.equals("arrive")
                ? operands.source(1 + reducing, Type.U32)
                : operands.layout.constant(Barriers.EVERYONE);
        operands.effect = Effect.VISIBLE;
        if (mode.equals("arrive")) {
            return wave -> wave.arrive(first(wave, number) & (Barriers.COUNT - 1), first(wave, count));
        }
        Operands.Condition votes =
                operands.condition(reducing == 1 ? operands.get(operands.count() - 1) : new Operand.Whole(0));
        Meeting meeting = reducing == 1 ? reduction(opcode, operands) : Meeting.NOTHING;
        return wave ->
                wave.await(first(wave, number) & (Barriers.COUNT - 1), first(wave, count), votes.lanes(wave), meeting);
    }

    private static Meeting reduction(Opcode opcode, Operands operands) {
        String mode = opcode.requireOneOf("popc", "and", "or");
        boolean predicate = opcode.takeType(mode.equals("popc") ? Type.U32 : Type.PRED) == Type.PRED;
        int d = operands.target(operands.get(0), predicate);
        return (registers, lanes, outcome) -> {
            long result = tally(mode, (int) outcome, (int) (outcome >>> Integer.SIZE));
            for (long rest = predicate ? 0 : lanes; rest != 0; rest &= rest - 1) {
                registers[d][Long.numberOfTrailingZeros(rest)] = result;
            }
            if (predicate) {
                registers[d][0] = (registers[d][0] & ~lanes) | (lanes & -result);
            }
        };
    }

    private static int first(Wave wave, int slot) {
        return (int) wave.registers[slot][wave.firstLane()];
    }
}
