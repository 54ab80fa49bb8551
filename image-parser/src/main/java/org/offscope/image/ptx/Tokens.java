package org.offscope.image.ptx;

import org.offscope.image.MalformedImageException;

/** The tokens of a PTX text. An opcode keeps its modifiers, while each directive is a token of its own. */
final class Tokens {
    private final String text;
    private String token = "";
    private int start;
    private int end;
    private int line = 1;

    Tokens(String text) {
        this.text = text;
        advance();
    }

    /** Tokens that go on from here by themselves. */
    Tokens(Tokens other) {
        text = other.text;
        token = other.token;
        start = other.start;
        end = other.end;
        line = other.line;
    }

    /** The next token; empty at the end. */
    String peek() {
        return token;
    }

    int line() {
        return line;
    }

    int position() {
        return start;
    }

    /** The text from an earlier position up to the next token. */
    String since(int position) {
        return text.substring(position, start);
    }

    String next() throws MalformedImageException {
        String taken = token;
        if (taken.isEmpty()) {
            throw error("the text ends early");
        }
        advance();
        return taken;
    }

    boolean accept(String expected) {
        boolean found = token.equals(expected);
        if (found) {
            advance();
        }
        return found;
    }

    void expect(String expected) throws MalformedImageException {
        if (!accept(expected)) {
            throw error("'" + expected + "' was expected");
        }
    }

    /** Skips what is left of a line, for the directives that have no semicolon. */
    void skipLine(int number) {
        while (line == number && !token.isEmpty()) {
            advance();
        }
    }

    /** Skips up to and including a token. */
    void skipPast(String last) throws MalformedImageException {
        while (!accept(last)) {
            next();
        }
    }

    void skipParentheses() throws MalformedImageException {
        int depth = 0;
        do {
            String taken = next();
            depth += taken.equals("(") ? 1 : taken.equals(")") ? -1 : 0;
        } while (depth > 0);
    }

    /** Skips from an opening brace past its closing one. Function bodies are most of a text, so this makes no tokens. */
    void skipBraces() throws MalformedImageException {
        for (int depth = 1; depth > 0; ) {
            skipBlanks();
            if (end == text.length()) {
                throw error("the text ends early");
            }
            switch (text.charAt(end++)) {
                case '"' -> skipString();
                case '{' -> depth++;
                case '}' -> depth--;
                default -> {}
            }
        }
        advance();
    }

    MalformedImageException error(String cause) {
        return new MalformedImageException("line " + line + " of the PTX: " + cause);
    }

    private void advance() {
        skipBlanks();
        start = end;
        if (end < text.length()) {
            char first = text.charAt(end++);
            if (first == '"') {
                skipString();
            } else if (first == '.' || isWordPart(first)) {
                skipWord(first);
            }
        }
        token = text.substring(start, end);
    }

    private void skipString() {
        while (end < text.length() && text.charAt(end) != '"' && text.charAt(end) != '\n') {
            end += text.charAt(end) == '\\' ? 2 : 1;
        }
        end = Math.min(end + 1, text.length());
    }

    private void skipWord(char first) {
        while (end < text.length()) {
            char c = text.charAt(end);
            if (isWordPart(c) || (c == '.' && first != '.') || ((c == '-' || c == '+') && isAfterExponent(first))) {
                end++;
            } else if (text.startsWith("::", end)) {
                end += 2;
            } else {
                return;
            }
        }
    }

    private boolean isAfterExponent(char first) {
        return Character.isDigit(first) && text.substring(start, end).matches("[0-9.]+[eE]");
    }

    private void skipBlanks() {
        while (end < text.length()) {
            char c = text.charAt(end);
            if (c <= ' ' || c > '~') {
                skipTo(end + 1);
            } else if (c != '/') {
                return;
            } else if (text.startsWith("//", end)) {
                while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
                    end++;
                }
            } else if (text.startsWith("/*", end)) {
                int close = text.indexOf("*/", end + 2);
                skipTo(close < 0 ? close : close + 2);
            } else {
                return;
            }
        }
    }

    private void skipTo(int position) {
        for (int stop = position < 0 ? text.length() : position; end < stop; end++) {
            line += text.charAt(end) == '\n' ? 1 : 0;
        }
    }

    private static boolean isWordPart(char c) {
        return (c < 128 && Character.isLetterOrDigit(c)) || c == '_' || c == '$' || c == '%';
    }
}
