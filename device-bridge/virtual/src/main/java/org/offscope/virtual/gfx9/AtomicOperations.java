package org.offscope.virtual.gfx9;

import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.Operand;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Trap;

/** Atomics on global, flat and LDS addresses. */
final class AtomicOperations {
    private static final Pattern FLAT =
            Pattern.compile("(?:flat|global)_atomic_([su](?=m))?([a-z]+)(?:_(f\\d\\d)|_x2)?");
    private static final Pattern SHARED = Pattern.compile("ds_([a-z]+)(?:_rtn)?_([bfiu])(32|64)");

    /** {@code expected} is the register of a compare-and-swap's first operand, or -1. */
    record Atomic(String verb, String type, int operand, int expected) {
        int bytes() {
            return Mnemonic.bitsOf(type) / Byte.SIZE;
        }
    }

    private AtomicOperations() {}

    static Optional<Atomic> of(Instruction instruction) {
        Matcher flat = FLAT.matcher(instruction.name());
        Matcher shared = SHARED.matcher(instruction.name());
        List<Operand> sources = instruction.sources();
        if (flat.matches()) {
            boolean isWide = instruction.name().endsWith("_x2");
            int operand = Registers.numberOf(sources.get(1));
            return Optional.of(new Atomic(
                    flat.group(2),
                    flat.group(3) != null
                            ? flat.group(3)
                            : ("s".equals(flat.group(1)) ? "i" : "u") + (isWide ? 64 : 32),
                    operand,
                    flat.group(2).equals("cmpswap") ? operand + (isWide ? 2 : 1) : -1));
        } else if (shared.matches() && !shared.group(1).matches("read|write|b?permute|swizzle")) {
            boolean compares = shared.group(1).equals("cmpst");
            return Optional.of(new Atomic(
                    compares ? "cmpswap" : shared.group(1).replace("wrxchg", "swap"),
                    shared.group(2) + shared.group(3),
                    Registers.numberOf(sources.getLast()),
                    compares ? Registers.numberOf(sources.get(1)) : -1));
        }
        return Optional.empty();
    }

    static Operation decode(Instruction instruction, Atomic atomic, Hostcalls hostcalls) {
        Addresses addresses = new Addresses(instruction, instruction.offset());
        Lanes.OfThree formula = formula(atomic.verb, atomic.type);
        LongUnaryOperator widening = IntegerOperations.widening(atomic.type);
        Source operand = Source.ofRegister(atomic.operand);
        Source expected = Source.ofRegister(Math.max(atomic.expected, Registers.FIRST_VECTOR));
        int bytes = atomic.bytes();
        int result = instruction.targets().isEmpty()
                ? -1
                : Registers.numberOf(instruction.targets().getFirst());
        return wave -> {
            if (wave.mask == 0) {
                return;
            }
            long[] each = addresses.of(wave, bytes);
            long[] values = operand.read(wave);
            long[] compared = expected.read(wave);
            long[] olds = wave.registers[Registers.RESULT];
            Accesses.update(
                    wave,
                    each,
                    0,
                    bytes,
                    true,
                    (lane, _, old) -> formula.apply(
                            widening.applyAsLong(old),
                            widening.applyAsLong(values[lane] >>> operand.shift),
                            widening.applyAsLong(compared[lane] >>> expected.shift)),
                    olds);
            for (int word = 0; result >= 0 && word < bytes / Integer.BYTES; word++) {
                for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                    int lane = Long.numberOfTrailingZeros(rest);
                    Registers.setWord(wave.registers, result + word, lane, olds[lane] >>> (word * Integer.SIZE));
                }
            }
            hostcalls.changed(wave, each[wave.firstLane()]);
        };
    }

    /** Of the old value, the operand and what is expected, each extended by its type. */
    private static Lanes.OfThree formula(String verb, String type) {
        if (type.startsWith("f")) {
            Real r = Real.of(type);
            return switch (verb) {
                case "add" -> (old, a, _) -> r.bits(r.from(old) + r.from(a));
                case "min" -> (old, a, _) -> r.bits(RealOperations.min(r.from(old), r.from(a)));
                case "max" -> (old, a, _) -> r.bits(RealOperations.max(r.from(old), r.from(a)));
                default -> throw Trap.unsupported("");
            };
        }
        long bias = type.startsWith("i") ? 0 : Long.MIN_VALUE;
        return switch (verb) {
            case "swap" -> (_, a, _) -> a;
            case "cmpswap" -> (old, a, expected) -> old == expected ? a : old;
            case "add" -> (old, a, _) -> old + a;
            case "sub" -> (old, a, _) -> old - a;
            case "rsub" -> (old, a, _) -> a - old;
            case "min" -> (old, a, _) -> Math.min(old ^ bias, a ^ bias) ^ bias;
            case "max" -> (old, a, _) -> Math.max(old ^ bias, a ^ bias) ^ bias;
            case "and" -> (old, a, _) -> old & a;
            case "or" -> (old, a, _) -> old | a;
            case "xor" -> (old, a, _) -> old ^ a;
            case "inc" -> (old, a, _) -> Long.compareUnsigned(old, a) >= 0 ? 0 : old + 1;
            case "dec" -> (old, a, _) -> old == 0 || Long.compareUnsigned(old, a) > 0 ? a : old - 1;
            default -> throw Trap.unsupported("");
        };
    }
}
