package org.offscope.live.expression;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DataType;
import org.offscope.image.dwarf.DataType.Encoding;
import org.offscope.image.dwarf.DataType.Scalar;
import org.offscope.live.DebuggerException;
import org.offscope.live.expression.Term.Computation;

/** C's numbers and what is done with them, on the values of {@link Term}. */
final class Arithmetic {
    static final Scalar FLOAT = new Scalar("float", Encoding.FLOAT, Float.BYTES);

    private static final Pattern SIZED = Pattern.compile("(u?)(?:int)?(?:(?<=u)|i|(?<=int))(8|16|32|64)(?:_t)?");
    private static final Set<String> WORDS = Set.of("signed", "unsigned", "char", "short", "int", "long");

    private Arithmetic() {}

    static Scalar integer(int bytes, boolean isUnsigned) {
        String name = switch (bytes) {
            case 1 -> "char";
            case 2 -> "short";
            case 4 -> "int";
            default -> "long";
        };
        return new Scalar(
                isUnsigned ? "unsigned " + name : name, isUnsigned ? Encoding.UNSIGNED : Encoding.SIGNED, bytes);
    }

    /** A type of C's, or one of those that {@code print} takes, such as {@code f32}. */
    static @Nullable DataType builtIn(String name) {
        List<String> words = List.of(name.split(" ", -1));
        Matcher sized = SIZED.matcher(name);
        if (sized.matches()) {
            return integer(
                    Integer.parseInt(sized.group(2)) / Byte.SIZE,
                    !sized.group(1).isEmpty());
        } else if (WORDS.containsAll(words)) {
            return integer(
                    words.contains("char") ? 1 : words.contains("short") ? 2 : words.contains("long") ? 8 : 4,
                    words.contains("unsigned"));
        }
        return switch (name) {
            case "float", "f32" -> FLOAT;
            case "double", "f64" -> DataType.DOUBLE;
            case "bool" -> DataType.BOOL;
            case "size_t" -> integer(Long.BYTES, true);
            case "void" -> DataType.VOID;
            default -> null;
        };
    }

    static boolean isScalar(DataType type) {
        return type instanceof Scalar || type instanceof DataType.Enumeration || type instanceof DataType.Pointer;
    }

    static Encoding encodingOf(DataType type) {
        return switch (type) {
            case Scalar scalar -> scalar.encoding();
            case DataType.Enumeration each -> each.base().encoding();
            default -> Encoding.UNSIGNED;
        };
    }

    static boolean isReal(DataType type) {
        return encodingOf(type) == Encoding.FLOAT;
    }

    /** From the bits in memory to a value. */
    static LongUnaryOperator widening(DataType type) {
        int unused = Long.SIZE - (int) type.bytes() * Byte.SIZE;
        if (isReal(type) && type.bytes() == Short.BYTES) {
            return bits -> Double.doubleToRawLongBits(
                    type.name().contains("bf16")
                            ? Float.intBitsToFloat((int) bits << Short.SIZE)
                            : Float.float16ToFloat((short) bits));
        } else if (isReal(type) && type.bytes() == Float.BYTES) {
            return bits -> Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits));
        }
        return encodingOf(type) == Encoding.SIGNED
                ? bits -> bits << unused >> unused
                : bits -> bits << unused >>> unused;
    }

    static long toStored(DataType type, long value) {
        if (!isReal(type) || type.bytes() == Double.BYTES) {
            return value;
        }
        float real = (float) Double.longBitsToDouble(value);
        if (type.bytes() == Float.BYTES) {
            return Float.floatToRawIntBits(real);
        }
        return type.name().contains("bf16") ? Float.floatToRawIntBits(real) >>> Short.SIZE : Float.floatToFloat16(real);
    }

    static Computation convert(Computation value, DataType from, DataType to) {
        LongUnaryOperator widening = widening(to);
        if (encodingOf(from) == encodingOf(to) && from.bytes() <= to.bytes()) {
            return value;
        } else if (encodingOf(to) == Encoding.BOOLEAN) {
            return isReal(from)
                    ? () -> Double.longBitsToDouble(value.get()) != 0 ? 1 : 0
                    : () -> value.get() != 0 ? 1 : 0;
        } else if (isReal(to)) {
            return () -> widening.applyAsLong(toStored(to, Double.doubleToRawLongBits(toDouble(from, value.get()))));
        }
        return isReal(from)
                ? () -> widening.applyAsLong((long) Double.longBitsToDouble(value.get()))
                : () -> widening.applyAsLong(value.get());
    }

    private static double toDouble(DataType type, long value) {
        return isReal(type)
                ? Double.longBitsToDouble(value)
                : value < 0 && encodingOf(type) == Encoding.UNSIGNED
                        ? (double) (value >>> 1 | (value & 1)) * 2
                        : (double) value;
    }

    /** The type that C computes in. */
    static Scalar common(DataType a, DataType b) {
        if (isReal(a) || isReal(b)) {
            return (isReal(a) && a.bytes() == Double.BYTES) || (isReal(b) && b.bytes() == Double.BYTES)
                    ? DataType.DOUBLE
                    : FLOAT;
        }
        long bytes = Math.max(Integer.BYTES, Math.max(a.bytes(), b.bytes()));
        return integer(
                (int) bytes,
                Stream.of(a, b).anyMatch(each -> each.bytes() == bytes && encodingOf(each) == Encoding.UNSIGNED));
    }

    /** Both operands have the type. */
    static Term apply(String operator, Scalar type, Computation a, Computation b) throws DebuggerException {
        Computation comparison = isReal(type)
                ? compareReals(operator, a, b)
                : compareIntegers(operator, type.encoding() == Encoding.UNSIGNED ? Long.MIN_VALUE : 0, a, b);
        if (comparison != null) {
            return Term.value(DataType.BOOL, comparison);
        }
        return isReal(type)
                ? Term.value(type, convert(onReals(operator, a, b), DataType.DOUBLE, type))
                : Term.ofBits(type, onIntegers(operator, type.encoding() == Encoding.UNSIGNED, a, b));
    }

    /** Flipping the sign bit orders unsigned numbers as signed ones. */
    private static @Nullable Computation compareIntegers(String operator, long flip, Computation a, Computation b) {
        return switch (operator) {
            case "==" -> () -> a.get() == b.get() ? 1 : 0;
            case "!=" -> () -> a.get() != b.get() ? 1 : 0;
            case "<" -> () -> (a.get() ^ flip) < (b.get() ^ flip) ? 1 : 0;
            case "<=" -> () -> (a.get() ^ flip) <= (b.get() ^ flip) ? 1 : 0;
            case ">" -> compareIntegers("<", flip, b, a);
            case ">=" -> compareIntegers("<=", flip, b, a);
            default -> null;
        };
    }

    private static @Nullable Computation compareReals(String operator, Computation a, Computation b) {
        return switch (operator) {
            case "==" -> () -> real(a) == real(b) ? 1 : 0;
            case "!=" -> () -> real(a) != real(b) ? 1 : 0;
            case "<" -> () -> real(a) < real(b) ? 1 : 0;
            case "<=" -> () -> real(a) <= real(b) ? 1 : 0;
            case ">" -> compareReals("<", b, a);
            case ">=" -> compareReals("<=", b, a);
            default -> null;
        };
    }

    static double real(Computation value) throws IOException {
        return Double.longBitsToDouble(value.get());
    }

    private static Computation onReals(String operator, Computation a, Computation b) throws DebuggerException {
        DoubleBinaryOperator formula = switch (operator) {
            case "+" -> (x, y) -> x + y;
            case "-" -> (x, y) -> x - y;
            case "*" -> (x, y) -> x * y;
            case "/" -> (x, y) -> x / y;
            default -> throw new DebuggerException("'" + operator + "' needs integers.");
        };
        return () -> Double.doubleToRawLongBits(formula.applyAsDouble(real(a), real(b)));
    }

    private static Computation onIntegers(String operator, boolean isUnsigned, Computation a, Computation b) {
        return switch (operator) {
            case "+" -> () -> a.get() + b.get();
            case "-" -> () -> a.get() - b.get();
            case "*" -> () -> a.get() * b.get();
            case "/" -> () -> isUnsigned ? Long.divideUnsigned(a.get(), divisor(b)) : a.get() / divisor(b);
            case "%" -> () -> isUnsigned ? Long.remainderUnsigned(a.get(), divisor(b)) : a.get() % divisor(b);
            case "&" -> () -> a.get() & b.get();
            case "|" -> () -> a.get() | b.get();
            case "^" -> () -> a.get() ^ b.get();
            case "<<" -> () -> a.get() << b.get();
            case ">>" -> () -> isUnsigned ? a.get() >>> b.get() : a.get() >> b.get();
            default -> throw new IllegalArgumentException(operator);
        };
    }

    private static long divisor(Computation value) throws IOException {
        long divisor = value.get();
        if (divisor == 0) {
            throw new DebuggerException("the expression divides by zero.");
        }
        return divisor;
    }
}
