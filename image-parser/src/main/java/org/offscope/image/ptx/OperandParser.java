package org.offscope.image.ptx;

import java.util.ArrayList;
import java.util.List;
import org.offscope.image.MalformedImageException;

/** Reads operands and the elements of initialisers. */
final class OperandParser {
    private static final int DEEPEST = 32;

    private final Tokens tokens;
    private int depth;

    OperandParser(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Operands with commas between them, up to but not including {@code closer}. */
    List<Operand> until(String closer) throws MalformedImageException {
        List<Operand> operands = new ArrayList<>();
        while (!tokens.peek().equals(closer)) {
            if (!operands.isEmpty()) {
                tokens.expect(",");
            }
            Operand first = operand();
            operands.add(tokens.accept("|") ? new Operand.Several(List.of(first, operand())) : first);
        }
        return operands;
    }

    Operand operand() throws MalformedImageException {
        if (++depth > DEEPEST) {
            throw tokens.error("an operand is nested more than " + DEEPEST + " deep");
        }
        String token = tokens.next();
        Operand operand = switch (token) {
            case "{" -> enclosed("}");
            case "(" -> enclosed(")");
            case "[" -> address();
            case "!" -> new Operand.Not(operand());
            case "-" -> negate(operand());
            default -> Character.isDigit(token.charAt(0)) ? numberOrMask(token) : name(token);
        };
        depth--;
        return operand;
    }

    /** A size or a count. */
    long size() throws MalformedImageException {
        if (number(tokens.next()) instanceof Operand.Whole(long value) && value >= 0) {
            return value;
        }
        throw tokens.error("a number was expected");
    }

    /** A size that is small in any valid text. */
    int count() throws MalformedImageException {
        return Math.clamp(size(), 0, Integer.MAX_VALUE);
    }

    private Operand.Several enclosed(String closer) throws MalformedImageException {
        List<Operand> parts = until(closer);
        tokens.expect(closer);
        return new Operand.Several(parts);
    }

    /** Textures and surfaces have several parts, and are refused only when they execute. */
    private Operand address() throws MalformedImageException {
        Operand.Several inside = enclosed("]");
        return new Operand.Address(inside.parts().size() == 1 ? inside.parts().getFirst() : inside);
    }

    private Operand negate(Operand operand) throws MalformedImageException {
        return switch (operand) {
            case Operand.Whole(long value) -> new Operand.Whole(-value);
            case Operand.Real(Type type, long bits) -> new Operand.Real(type, bits ^ (1L << (type.bits() - 1)));
            default -> throw tokens.error("a number was expected after '-'");
        };
    }

    private Operand name(String token) throws MalformedImageException {
        String name = token;
        // Addresses are the same in every state space here, so a generic one needs no mark.
        if (token.equals("generic") && tokens.accept("(")) {
            name = tokens.next();
            tokens.expect(")");
        }
        long offset = 0;
        while (tokens.accept("+") || tokens.peek().equals("-")) {
            if (!(operand() instanceof Operand.Whole(long value))) {
                throw tokens.error("an offset was expected");
            }
            offset += value;
        }
        return new Operand.Name(name, offset);
    }

    private Operand numberOrMask(String token) throws MalformedImageException {
        Operand number = number(token);
        if (number instanceof Operand.Whole(long mask) && tokens.accept("(")) {
            Operand masked = new Operand.Masked(mask, operand());
            tokens.expect(")");
            return masked;
        }
        return number;
    }

    private Operand number(String token) throws MalformedImageException {
        String digits = token.endsWith("U") ? token.substring(0, token.length() - 1) : token;
        char form = digits.length() > 2 && digits.charAt(0) == '0' ? Character.toLowerCase(digits.charAt(1)) : ' ';
        try {
            return switch (form) {
                case 'f' -> new Operand.Real(Type.F32, Long.parseUnsignedLong(digits.substring(2), 16));
                case 'd' -> new Operand.Real(Type.F64, Long.parseUnsignedLong(digits.substring(2), 16));
                case 'x' -> new Operand.Whole(Long.parseUnsignedLong(digits.substring(2), 16));
                case 'b' -> new Operand.Whole(Long.parseUnsignedLong(digits.substring(2), 2));
                default -> decimal(digits);
            };
        } catch (NumberFormatException _) {
            throw tokens.error("a number was expected");
        }
    }

    private static Operand decimal(String digits) {
        if (digits.contains(".") || digits.contains("e") || digits.contains("E")) {
            return new Operand.Real(Type.F64, Double.doubleToLongBits(Double.parseDouble(digits)));
        }
        return new Operand.Whole(Long.parseUnsignedLong(digits, digits.startsWith("0") ? 8 : 10));
    }
}
