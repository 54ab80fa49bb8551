package org.offscope.live.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.offscope.image.dwarf.DataType;
import org.offscope.live.DebuggerException;
import org.offscope.live.expression.Tokens.Kind;
import org.offscope.live.expression.Tokens.Token;

/** Reads an expression by C's precedence. In Fortran's reading, names have no case, and a percent sign selects a component. */
final class Parser {
    private static final int DEEPEST = 200;

    /** Loosest first. */
    private static final List<Set<String>> LEVELS = List.of(
            Set.of("||"),
            Set.of("&&"),
            Set.of("|"),
            Set.of("^"),
            Set.of("&"),
            Set.of("==", "!="),
            Set.of("<", "<=", ">", ">="),
            Set.of("<<", ">>"),
            Set.of("+", "-"),
            Set.of("*", "/", "%"));

    private static final Set<String> PREFIXES = Set.of("-", "+", "!", "~", "*", "&");
    private static final Set<String> QUALIFIERS = Set.of("const", "volatile", "struct", "class", "union", "enum");

    private final Tokens tokens;
    private final boolean isFortran;

    /** At least the depth of the tree so far. */
    private int nodes;

    private Parser(Tokens tokens, boolean isFortran) {
        this.tokens = tokens;
        this.isFortran = isFortran;
    }

    static Node parse(String text, int firstColumn, boolean isFortran) throws DebuggerException {
        Tokens tokens = new Tokens(text, firstColumn);
        Node whole = new Parser(tokens, isFortran).choice();
        if (tokens.peek(0).kind() != Kind.END) {
            throw tokens.missing("an operator");
        }
        return whole;
    }

    private void count() throws DebuggerException {
        if (++nodes > DEEPEST) {
            throw tokens.refusal(tokens.peek(0).offset(), "it has more than " + DEEPEST + " parts");
        }
    }

    private Node choice() throws DebuggerException {
        Node condition = binary(0);
        if (!tokens.skip("?")) {
            return condition;
        }
        Node then = choice();
        tokens.expect(":");
        return new Node.Choice(condition, then, choice());
    }

    private Node binary(int level) throws DebuggerException {
        if (level == LEVELS.size()) {
            return unary();
        }
        Node left = binary(level + 1);
        while (LEVELS.get(level).contains(tokens.peek(0).text())) {
            left = new Node.Binary(tokens.take().text(), left, binary(level + 1));
        }
        return left;
    }

    private Node unary() throws DebuggerException {
        count();
        if (PREFIXES.contains(tokens.peek(0).text())) {
            return new Node.Unary(tokens.take().text(), unary());
        }
        return isAtCast() ? cast() : postfix(primary());
    }

    /** Nothing but a type is names and then stars, several names, or a name in brackets before an operand. */
    private boolean isAtCast() {
        int end = 1;
        while (tokens.peek(end).kind() == Kind.NAME) {
            end++;
        }
        int names = end - 1;
        while (tokens.peek(end).text().equals("*")) {
            end++;
        }
        Token after = tokens.peek(end + 1);
        return tokens.isAt("(")
                && names > 0
                && tokens.peek(end).text().equals(")")
                && (end > 2
                        || Arithmetic.builtIn(tokens.peek(1).text()) != null
                        || after.kind() == Kind.NAME
                        || after.kind() == Kind.NUMBER
                        || after.text().equals("("));
    }

    private Node cast() throws DebuggerException {
        tokens.expect("(");
        List<String> words = new ArrayList<>();
        while (tokens.peek(0).kind() == Kind.NAME) {
            words.add(tokens.take().text());
        }
        words.removeAll(QUALIFIERS);
        int pointers = 0;
        while (tokens.skip("*")) {
            count();
            pointers++;
        }
        tokens.expect(")");
        return new Node.Cast(String.join(" ", words), pointers, unary());
    }

    private Node primary() throws DebuggerException {
        if (tokens.skip("(")) {
            Node inner = choice();
            tokens.expect(")");
            return inner;
        }
        return tokens.peek(0).kind() == Kind.NUMBER ? number(tokens.take()) : new Node.Name(name("a value"));
    }

    private String name(String what) throws DebuggerException {
        if (tokens.peek(0).kind() != Kind.NAME) {
            throw tokens.missing(what);
        }
        return isFortran
                ? tokens.take().text().toLowerCase(Locale.ROOT)
                : tokens.take().text();
    }

    private Node postfix(Node first) throws DebuggerException {
        Node node = first;
        while (true) {
            if (tokens.skip(".") || tokens.skip("->") || (isFortran && tokens.skip("%"))) {
                count();
                node = new Node.Member(node, name("a member's name"));
            } else if (tokens.isAt("[")) {
                List<Node.Subscript> subscripts = new ArrayList<>();
                while (tokens.skip("[")) {
                    subscripts.add(subscript(false));
                    tokens.expect("]");
                }
                node = new Node.Element(node, subscripts);
            } else if (tokens.skip("(")) {
                List<Node.Subscript> subscripts = new ArrayList<>();
                do {
                    subscripts.addFirst(subscript(true));
                } while (tokens.skip(","));
                tokens.expect(")");
                node = new Node.Element(node, subscripts);
            } else {
                return node;
            }
        }
    }

    private Node.Subscript subscript(boolean inParentheses) throws DebuggerException {
        count();
        Node first = tokens.isAt(":") ? null : choice();
        boolean isSection = tokens.skip(":");
        boolean hasEnd = isSection && !tokens.isAt("]") && !tokens.isAt(")") && !tokens.isAt(",");
        return new Node.Subscript(first, hasEnd ? choice() : null, isSection, inParentheses);
    }

    private Node number(Token token) throws DebuggerException {
        String text = token.text().toLowerCase(Locale.ROOT);
        try {
            if (text.startsWith("'")) {
                return new Node.Constant(DataType.INT, token.text().charAt(1));
            }
            if (!text.startsWith("0x") && text.matches(".*[.edf].*")) {
                double value = Double.parseDouble(text.replace('d', 'e').replace("l", ""));
                return text.endsWith("f")
                        ? new Node.Constant(Arithmetic.FLOAT, Double.doubleToLongBits((float) value))
                        : new Node.Constant(DataType.DOUBLE, Double.doubleToLongBits(value));
            }
            String digits = text.replaceAll("[ul]", "");
            long value = digits.startsWith("0x")
                    ? Long.parseUnsignedLong(digits.substring(2), 16)
                    : Long.parseUnsignedLong(digits, digits.startsWith("0") ? 8 : 10);
            boolean isUnsigned = text.contains("u")
                    || value < 0
                    || (text.startsWith("0") && !text.contains("l") && value >>> (Integer.SIZE - 1) == 1);
            boolean isWide = text.contains("l") || value >>> (isUnsigned ? Integer.SIZE : Integer.SIZE - 1) != 0;
            return new Node.Constant(Arithmetic.integer(isWide ? Long.BYTES : Integer.BYTES, isUnsigned), value);
        } catch (NumberFormatException _) {
            throw tokens.refusal(token.offset(), "'" + token.text() + "' is not a number that fits 64 bits");
        }
    }
}
