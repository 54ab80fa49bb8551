package org.offscope.live.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.offscope.live.DebuggerException;

/** The words, numbers and signs of an expression, with a place among them. */
final class Tokens {
    private static final Pattern TOKEN = Pattern.compile(
            "\\s*+(?:(?<number>0[xX]\\p{XDigit}+[uUlL]*"
                    + "|(?:\\d+(?:\\.(?![a-zA-Z]{2,5}\\.)\\d*)?|\\.\\d+)(?:[eEdD][-+]?\\d+)?[fFuUlL]*|'[^\\\\']')"
                    + "|(?<name>[\\p{Alpha}_$][\\w$]*(?:::[\\p{Alpha}_]\\w*)*)"
                    + "|(?<sign>\\.[a-zA-Z]{2,5}\\.(?<=(?i:\\.(?:and|or|not|eq|ne|lt|le|gt|ge|true|false)\\.))|->|<<|>>|&&|\\|\\||[<>=!/]=|[-+*/%&|^~!<>()\\[\\].,:?]))");

    private static final Map<String, String> FORTRAN_SIGNS = Map.of(
            ".and.", "&&", ".or.", "||", ".not.", "!", ".eq.", "==", ".ne.", "!=", "/=", "!=", ".lt.", "<", ".le.",
            "<=", ".gt.", ">", ".ge.", ">=");

    enum Kind {
        NUMBER,
        NAME,
        SIGN,
        END
    }

    record Token(Kind kind, String text, int offset) {}

    private final List<Token> all = new ArrayList<>();
    private final int firstColumn;
    private int at;

    /** {@code firstColumn} is where the text begins in its command, from 1. */
    Tokens(String text, int firstColumn) throws DebuggerException {
        this.firstColumn = firstColumn;
        Matcher next = TOKEN.matcher(text);
        int end = text.stripTrailing().length();
        for (int from = 0; from < end; from = next.end()) {
            if (!next.region(from, end).lookingAt()) {
                int offset = text.length() - text.substring(from).stripLeading().length();
                throw refusal(
                        offset,
                        "'" + Character.toString(text.codePointAt(offset)) + "' has no meaning here"
                                + (text.charAt(offset) == '=' ? "; compare with '=='" : ""));
            }
            Kind kind = next.group("number") != null ? Kind.NUMBER : next.group("name") != null ? Kind.NAME : Kind.SIGN;
            String word = next.group().strip();
            String lower = word.toLowerCase(Locale.ROOT);
            boolean isTruth = lower.equals(".true.") || lower.equals(".false.");
            all.add(new Token(
                    isTruth ? Kind.NAME : kind,
                    isTruth ? lower.replace(".", "") : FORTRAN_SIGNS.getOrDefault(lower, word),
                    next.end() - word.length()));
        }
        all.add(new Token(Kind.END, "", end));
    }

    Token peek(int ahead) {
        return all.get(Math.min(at + ahead, all.size() - 1));
    }

    Token take() {
        at++;
        return peek(-1);
    }

    boolean isAt(String sign) {
        return peek(0).text.equals(sign);
    }

    boolean skip(String sign) {
        boolean there = isAt(sign);
        at += there ? 1 : 0;
        return there;
    }

    void expect(String sign) throws DebuggerException {
        if (!skip(sign)) {
            throw missing("'" + sign + "'");
        }
    }

    DebuggerException missing(String what) {
        Token found = peek(0);
        return refusal(
                found.offset,
                what + " is expected, and "
                        + (found.kind == Kind.END ? "the text ends" : "there is '" + found.text + "'"));
    }

    DebuggerException refusal(int offset, String cause) {
        return new DebuggerException(
                "the expression cannot be read at column " + (firstColumn + offset) + ": " + cause + ".");
    }
}
