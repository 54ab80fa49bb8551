package org.offscope.virtual;

import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.Block.Exchange;

/** The instructions in which threads meet: barriers, shuffles and votes. */
final class GroupOperations {
    private static final Exchange NOTHING = (_, _, _) -> {};

    private GroupOperations() {}

    static Operation decode(Opcode opcode, Operands operands) {
        return switch (opcode.name) {
            case "shfl" -> shuffle(opcode, operands);
            case "vote" -> vote(opcode, operands);
            case "match" -> match(opcode, operands);
            case "redux" -> reduce(opcode, operands);
            case "activemask" -> {
                opcode.takeType();
                int d = operands.target();
                yield inWarp(opcode, operands, _ -> 0, (_, r, group) -> r[d] = lanes(group, _ -> true));
            }
            default -> opcode.take("warp") ? inWarp(opcode, operands, _ -> 0, NOTHING) : barrier(opcode, operands);
        };
    }

    /** With {@code .sync}, the last operand says which lanes take part; without, those that are here together. */
    private static Operation inWarp(
            Opcode opcode, Operands operands, ToLongFunction<long[]> brought, Exchange exchange) {
        boolean masked = opcode.take("sync");
        int mask = masked ? operands.source(Math.max(operands.count() - 1, 0), Type.B32) : 0;
        return (thread, r) -> {
            thread.contribution = brought.applyAsLong(r);
            if (masked) {
                thread.block.meet(thread, (int) r[mask], exchange);
            } else {
                thread.block.converge(thread, exchange);
            }
        };
    }

    private static long lanes(List<DeviceThread> group, Predicate<DeviceThread> included) {
        long mask = 0;
        for (DeviceThread thread : group) {
            mask |= included.test(thread) ? 1L << thread.lane() : 0;
        }
        return mask;
    }

    private static Operation shuffle(Opcode opcode, Operands operands) {
        Type type = opcode.takeType();
        String mode = opcode.takeOneOf("up", "down", "bfly", "idx");
        int[] targets = operands.targetPair();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        int c = operands.source(3, type);
        return inWarp(opcode, operands, r -> r[a], (thread, r, _) -> {
            int lane = sourceLane(mode, thread.lane(), (int) r[b] & 31, (int) r[c]);
            int source = thread.index - thread.lane() + lane;
            DeviceThread[] threads = thread.block.threads;
            r[targets[0]] = (lane < 0 || source >= threads.length ? thread : threads[source]).contribution;
            r[targets[1]] = lane < 0 ? 0 : 1;
        });
    }

    /** Negative if the lane would lie outside the thread's segment of the warp. */
    private static int sourceLane(String mode, int lane, int b, int control) {
        int segment = (control >> 8) & 31;
        int limit = (lane & segment) | (control & 31 & ~segment);
        int source = switch (mode) {
            case "up" -> lane - b;
            case "down" -> lane + b;
            case "bfly" -> lane ^ b;
            default -> (lane & segment) | (b & ~segment);
        };
        return (mode.equals("up") ? source >= limit : source <= limit) ? source : -1;
    }

    private static Operation vote(Opcode opcode, Operands operands) {
        opcode.takeType();
        String mode = opcode.takeOneOf("all", "any", "uni", "ballot");
        int d = operands.target();
        Operands.Condition condition = operands.condition(operands.get(1));
        return inWarp(opcode, operands, r -> condition.holds(r) ? 1 : 0, (_, r, group) -> r[d] = tally(mode, group));
    }

    private static long tally(String mode, List<DeviceThread> group) {
        int ayes = 0;
        for (DeviceThread thread : group) {
            ayes += (int) thread.contribution;
        }
        return switch (mode) {
            case "ballot" -> lanes(group, thread -> thread.contribution != 0);
            case "popc" -> ayes;
            case "all", "and" -> ayes == group.size() ? 1 : 0;
            case "any", "or" -> ayes > 0 ? 1 : 0;
            default -> ayes == 0 || ayes == group.size() ? 1 : 0;
        };
    }

    private static Operation match(Opcode opcode, Operands operands) {
        Type type = opcode.takeType();
        boolean all = opcode.takeOneOf("all", "any").equals("all");
        int[] targets = operands.targetPair();
        int a = operands.source(1, type);
        return inWarp(opcode, operands, r -> type.extend(r[a]), (thread, r, group) -> {
            long same = lanes(group, other -> other.contribution == thread.contribution);
            boolean everyone = Long.bitCount(same) == group.size();
            r[targets[0]] = all && !everyone ? 0 : same;
            r[targets[1]] = everyone ? 1 : 0;
        });
    }

    private static Operation reduce(Opcode opcode, Operands operands) {
        Type type = opcode.takeType();
        LongBinaryOperator combination = AtomicOperations.combination(opcode, type);
        int d = operands.target();
        int a = operands.source(1, type);
        return inWarp(
                opcode,
                operands,
                r -> type.extend(r[a]),
                (_, r, group) -> r[d] = group.stream()
                        .mapToLong(thread -> thread.contribution)
                        .reduce(combination)
                        .orElseThrow());
    }

    private static Operation barrier(Opcode opcode, Operands operands) {
        opcode.take("cta");
        opcode.take("aligned");
        String mode = opcode.takeOneOf("sync", "arrive", "red");
        int reducing = mode.equals("red") ? 1 : 0;
        int number = operands.source(reducing, Type.U32);
        int count = operands.count() > 1 + 2 * reducing
                ? operands.source(1 + reducing, Type.U32)
                : operands.layout.constant(Block.EVERYONE);
        return switch (mode) {
            case "arrive" -> (thread, r) -> thread.block.arrive(thread, barrierAt(r[number]), (int) r[count]);
            case "sync" -> (thread, r) -> thread.block.await(thread, barrierAt(r[number]), (int) r[count], NOTHING);
            case "red" -> {
                opcode.takeType();
                String reduction = opcode.takeOneOf("popc", "and", "or");
                int d = operands.target();
                Operands.Condition condition = operands.condition(operands.get(operands.count() - 1));
                Exchange exchange = (_, r, group) -> r[d] = tally(reduction, group);
                yield (thread, r) -> {
                    thread.contribution = condition.holds(r) ? 1 : 0;
                    thread.block.await(thread, barrierAt(r[number]), (int) r[count], exchange);
                };
            }
            default -> throw opcode.unknown();
        };
    }

    private static int barrierAt(long register) {
        return (int) register & (Block.BARRIERS - 1);
    }
}
