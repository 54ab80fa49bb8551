package org.offscope.trace.log.token;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A position in one line. A step that does not find what it expects marks the cursor as failed and later steps are
 * harmless, so a format reads straight down and is checked once, by {@link #orNotUnderstood}.
 */
public final class Cursor {
    public static final int NOT_FOUND = -1;

    private static final int MAX_DECIMAL_DIGITS = 18;
    private static final int MAX_HEX_DIGITS = 16;
    private static final byte[] HEX_DIGITS = hexDigits();

    private final byte[] bytes;
    private final int end;
    private int position;
    private boolean failed;

    public Cursor(byte[] bytes, int position, int end) {
        this.bytes = bytes;
        this.position = position;
        this.end = end;
    }

    /** A fresh cursor on a part of the same line. */
    public Cursor slice(int from, int to) {
        return new Cursor(bytes, from, to);
    }

    /** A fresh cursor on what is left. */
    public Cursor copy() {
        return slice(position, end);
    }

    public int position() {
        return position;
    }

    public int end() {
        return end;
    }

    public void moveTo(int index) {
        position = index;
    }

    public boolean atEnd() {
        return position >= end;
    }

    public boolean failed() {
        return failed;
    }

    public Token orNotUnderstood(Token token) {
        return failed ? Token.Plain.NOT_UNDERSTOOD : token;
    }

    /** The next byte, or 0 at the end. */
    public int peek() {
        return byteAt(position);
    }

    public int byteAt(int index) {
        return index < end ? bytes[index] : 0;
    }

    public boolean atDigit() {
        return isDigit(peek());
    }

    public static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    public boolean at(String ascii) {
        return peek() == ascii.charAt(0) && matches(position, ascii);
    }

    public boolean endsWith(String ascii) {
        return end - ascii.length() >= position && matches(end - ascii.length(), ascii);
    }

    private boolean matches(int index, String ascii) {
        int length = ascii.length();
        if (length > end - index) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            if (bytes[index + i] != ascii.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Steps over {@code ascii} if it comes next. */
    public boolean skip(String ascii) {
        boolean found = at(ascii);
        if (found) {
            position += ascii.length();
        }
        return found;
    }

    public Cursor expect(String ascii) {
        failed |= !skip(ascii);
        return this;
    }

    /** Steps over any wrappers, and returns their label. */
    public int skipPrefixes() {
        LinePrefixes prefixes = new LinePrefixes(bytes, end);
        position = prefixes.strip(position);
        return prefixes.label();
    }

    public Cursor skipBlanks() {
        while (peek() == ' ' || peek() == '\t') {
            position++;
        }
        return this;
    }

    public int find(String ascii) {
        byte first = (byte) ascii.charAt(0);
        int index = ByteSearch.indexOf(bytes, position, end, first);
        while (index != NOT_FOUND && !matches(index, ascii)) {
            index = ByteSearch.indexOf(bytes, index + 1, end, first);
        }
        return index;
    }

    public int findLast(String ascii) {
        for (int index = end - ascii.length(); index >= position; index--) {
            if (matches(index, ascii)) {
                return index;
            }
        }
        return NOT_FOUND;
    }

    public boolean contains(String ascii) {
        return find(ascii) != NOT_FOUND;
    }

    /** Steps to the end of the next {@code ascii}, if there is one. */
    public boolean skipPast(String ascii) {
        int index = find(ascii);
        if (index != NOT_FOUND) {
            position = index + ascii.length();
        }
        return index != NOT_FOUND;
    }

    public Cursor expectPast(String ascii) {
        failed |= !skipPast(ascii);
        return this;
    }

    /** What comes before the next {@code ascii}; this cursor goes on behind it. */
    public Cursor before(String ascii) {
        return splitAt(find(ascii), ascii.length());
    }

    /** As {@link #before}, for text that may itself hold {@code ascii}. */
    public Cursor beforeLast(String ascii) {
        return splitAt(findLast(ascii), ascii.length());
    }

    private Cursor splitAt(int index, int length) {
        int start = position;
        if (index == NOT_FOUND) {
            failed = true;
            return slice(start, start);
        }
        position = index + length;
        return slice(start, index);
    }

    /** A whole number, after any padding. */
    public long decimal() {
        skipBlanks();
        boolean negative = skip("-");
        int start = position;
        long value = 0;
        while (atDigit()) {
            value = value * 10 + (bytes[position++] - '0');
        }
        failed |= position == start || position - start > MAX_DECIMAL_DIGITS;
        return negative ? -value : value;
    }

    /** A size or count, which cannot be negative. */
    public long count() {
        long value = decimal();
        failed |= value < 0;
        return value;
    }

    /** The product of a grid's extents, written with commas between them. */
    public long product() {
        long product = count();
        while (skip(",")) {
            product *= count();
        }
        return product;
    }

    /** A hexadecimal number, after any padding, in any spelling that {@code %p} or {@code %lx} gives. */
    public long address() {
        skipBlanks();
        if (!skip("0x") && skip("(nil)")) {
            return 0;
        }
        int index = position;
        long value = 0;
        for (; index < end && HEX_DIGITS[bytes[index] & 0xFF] >= 0; index++) {
            value = value << 4 | HEX_DIGITS[bytes[index] & 0xFF];
        }
        failed |= index == position || index - position > MAX_HEX_DIGITS;
        position = index;
        return value;
    }

    private static byte[] hexDigits() {
        byte[] digits = new byte[256];
        for (int c = 0; c < digits.length; c++) {
            digits[c] = (byte) Character.digit(c, 16);
        }
        return digits;
    }

    /** The text up to the next blank. */
    public String word() {
        int start = position;
        skipWord();
        return slice(start, position).text();
    }

    /** Steps to the next blank. */
    public void skipWord() {
        int blank = ByteSearch.indexOf(bytes, position, end, (byte) ' ');
        int stop = blank == NOT_FOUND ? Math.max(position, end) : blank;
        failed |= stop == position;
        position = stop;
    }

    /** What is left, without moving. */
    public String text() {
        return new String(bytes, position, end - position, UTF_8);
    }
}
