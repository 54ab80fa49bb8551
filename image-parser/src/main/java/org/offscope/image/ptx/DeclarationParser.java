package org.offscope.image.ptx;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.offscope.image.MalformedImageException;

/** Reads declarations of registers, parameters and variables. */
final class DeclarationParser {
    private static final Set<String> SPACES = Set.of(".reg", ".param", ".local", ".shared", ".global", ".const");
    private static final long MOST_ELEMENTS = 1L << 40;

    /** @param numbered whether it stands for a range of names, as {@code %r<8>} does */
    record Declared(Declaration variable, boolean numbered) {}

    private record Head(Declaration.Space space, Type type, int lanes, int alignment) {}

    /** Every declaration so far. */
    final List<Declaration> all = new ArrayList<>();

    private final Tokens tokens;
    private final OperandParser operands;

    DeclarationParser(Tokens tokens, OperandParser operands) {
        this.tokens = tokens;
        this.operands = operands;
    }

    boolean isAtDeclaration() {
        return SPACES.contains(tokens.peek());
    }

    /** A statement, which may declare several names. */
    List<Declared> statement() throws MalformedImageException {
        Head head = head();
        List<Declared> declared = new ArrayList<>();
        do {
            declared.add(declarator(head));
        } while (tokens.accept(","));
        tokens.expect(";");
        return declared;
    }

    /** A list in parentheses, or none. */
    List<Declaration> parameters() throws MalformedImageException {
        List<Declaration> list = new ArrayList<>();
        if (tokens.accept("(")) {
            while (!tokens.accept(")")) {
                list.add(declarator(head()).variable());
                tokens.accept(",");
            }
        }
        return list;
    }

    private Head head() throws MalformedImageException {
        if (!isAtDeclaration()) {
            throw tokens.error("a state space was expected");
        }
        Declaration.Space space =
                Declaration.Space.valueOf(tokens.next().substring(1).toUpperCase(Locale.ROOT));
        // A type that is unknown here, such as a texture's, matters only to instructions that are unknown too.
        Type type = Type.B64;
        int lanes = 1;
        int alignment = 0;
        boolean pointer = false;
        while (tokens.peek().startsWith(".")) {
            String word = tokens.next().substring(1);
            Type named = Type.named(word);
            type = named != null ? named : type;
            switch (word) {
                case "v2", "v4", "v8" -> lanes *= word.charAt(1) - '0';
                case "b128" -> lanes *= 2;

                case "f16x2", "bf16x2" -> type = Type.B32;
                case "ptr" -> pointer = true;
                case "attribute" -> tokens.skipParentheses();
                case "align" -> {
                    int stated = operands.count();
                    alignment = pointer ? alignment : stated; // After .ptr it is about what is pointed to.
                }
                default -> {}
            }
        }
        return new Head(
                space, type, lanes, Math.clamp(alignment > 0 ? alignment : (long) type.bytes() * lanes, 1, 1 << 16));
    }

    private Declared declarator(Head head) throws MalformedImageException {
        String name = tokens.next();
        boolean numbered = tokens.accept("<");
        if (numbered) {
            tokens.skipPast(">");
        }
        long elements = head.lanes();
        while (tokens.accept("[")) {
            long length = tokens.peek().equals("]") ? 0 : operands.size();
            if (length > 0 && elements > MOST_ELEMENTS / length) {
                throw tokens.error("an array is too large");
            }
            elements *= length;
            tokens.expect("]");
        }
        Tokens initialiser = tokens.accept("=") ? new Tokens(tokens) : null;
        if (initialiser != null && tokens.peek().equals("{")) {
            tokens.skipBraces();
        } else if (initialiser != null) {
            operands.operand();
        }
        all.add(new Declaration(name, head.space(), head.type(), elements, head.alignment(), initialiser));
        return new Declared(all.getLast(), numbered);
    }
}
