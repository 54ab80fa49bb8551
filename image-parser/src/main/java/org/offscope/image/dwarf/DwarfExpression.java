package org.offscope.image.dwarf;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.offscope.image.MalformedImageException;
import org.offscope.image.io.Bytes;

/** A location or a bound, as a program for DWARF's stack machine. It knows what compilers write for NVPTX, AMDGPU and Fortran's descriptors. */
public final class DwarfExpression {
    private static final int ADDRESS = 0x03;
    private static final int ADDRESS_INDEX = 0xa1;
    private static final int PLUS_CONSTANT = 0x23;
    private static final int FRAME_BASE = 0x91;
    private static final int NOTHING = 0x96;

    /** What an expression can ask. */
    public interface Machine {
        long load(long address) throws IOException;

        /** Where the function's local variables start. */
        default long frame() throws IOException {
            throw unknown();
        }

        /** By its name in PTX. */
        default long register(String name) throws IOException {
            throw unknown();
        }
    }

    /** An address, or with {@code isValue}, the variable's value itself. */
    public record Result(long number, boolean isValue) {}

    private final Bytes code;

    private final boolean isOfCubin;

    DwarfExpression(Bytes code, boolean isOfCubin) {
        this.code = code;
        this.isOfCubin = isOfCubin;
    }

    private static MalformedImageException unknown() {
        return new MalformedImageException("its place is described in a way that Offscope cannot follow");
    }

    /** Whether it is a variable with one address, which its symbol gives. */
    public boolean isStatic() {
        return code.matches(0, String.valueOf((char) ADDRESS)) || code.matches(0, String.valueOf((char) ADDRESS_INDEX));
    }

    /** The offset among the function's local variables, or -1 if it does not lie there. */
    long frameOffset() {
        return code.matches(0, String.valueOf((char) FRAME_BASE)) ? offset() : -1;
    }

    /** That of a member; -1 if it must be looked up. */
    long memberOffset() {
        return offset();
    }

    private long offset() {
        try {
            return evaluate(
                            new Machine() {
                                @Override
                                public long load(long address) throws IOException {
                                    throw unknown();
                                }

                                @Override
                                public long frame() {
                                    return 0;
                                }
                            },
                            0)
                    .number();
        } catch (IOException _) {
            return -1;
        }
    }

    /** {@code object} is the address of the descriptor or struct that it is about. */
    public Result evaluate(Machine machine, long object) throws IOException {
        Deque<Long> stack = new ArrayDeque<>(List.of(object));
        boolean isValue = false;
        for (DwarfReader in = new DwarfReader(code); in.hasMore(); ) {
            int operation = in.u8();
            switch (operation) {
                case 0x06 -> stack.push(machine.load(pop(stack)));
                case 0x10, 0x11 -> stack.push(in.leb128(operation == 0x11));
                // A swap and an xderef name an address space, which the address tells here.
                case 0x16 -> {}
                case 0x18 -> pop(stack);
                case 0x1c -> combine(stack, (a, b) -> a - b);
                case 0x1e -> combine(stack, (a, b) -> a * b);
                case 0x22 -> combine(stack, Long::sum);
                case PLUS_CONSTANT -> stack.push(pop(stack) + in.leb128(false));
                case 0x2e -> combine(stack, (a, b) -> a != b ? 1 : 0);
                case 0x90 -> {
                    stack.push(machine.register(registerName(in)));
                    isValue = true;
                }
                // A cubin's offset is one that ptxas made for its own frame. The compiler's follows as a sum.
                case FRAME_BASE -> {
                    long offset = in.leb128(true);
                    stack.push(machine.frame() + (isOfCubin ? 0 : offset));
                }
                case 0x92 -> stack.push(machine.register(registerName(in)) + in.leb128(true));
                case NOTHING -> {}
                case 0x97 -> stack.push(object);
                case 0x9f -> isValue = true;
                default -> {
                    if (operation < 0x30 || operation > 0x4f) {
                        throw unknown();
                    }
                    stack.push(operation - 0x30L);
                }
            }
        }
        return new Result(pop(stack), isValue);
    }

    private static void combine(Deque<Long> stack, LongBinaryOperator operator) throws MalformedImageException {
        long top = pop(stack);
        stack.push(operator.applyAsLong(pop(stack), top));
    }

    private static long pop(Deque<Long> stack) throws MalformedImageException {
        if (stack.isEmpty()) {
            throw unknown();
        }
        return stack.pop();
    }

    /** A register's number spells its name, highest byte first. */
    private static String registerName(DwarfReader in) throws MalformedImageException {
        return new String(BigInteger.valueOf(in.leb128(false)).toByteArray(), StandardCharsets.US_ASCII);
    }
}
