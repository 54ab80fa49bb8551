package org.offscope.trace.log.dialect;

import static org.offscope.trace.log.token.Cursor.NOT_FOUND;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.log.token.ByteSearch;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.Keywords;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LinePrefixes;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;

/** Tokenizes one line, whose wrappers are already stripped, by offering it to each dialect. */
public final class LineTokenizer {
    /** No device runtime nests 512 calls deep, so this many blanks mean that its depth counter wrapped. */
    static final int RUNAWAY_BLANKS = 1024;

    private static final byte ESCAPE = 0x1B;

    /** How those lines start that are sure enough to be believed after unknown text. */
    private static final Keywords INSIDE_A_LINE = new Keywords(
            "Entering OpenMP ",
            "Exiting OpenMP ",
            "Updating OpenMP ",
            "Updating data within",
            "Creating new map entry",
            "Removing map entry",
            "Mapping exists",
            "Copying data from",
            "Launching kernel ",
            "DEVID:",
            "Call ",
            "GCN debug: ",
            "GCN warning: ",
            "GOMP_OFFLOAD_run: ",
            "nvptx_exec: ",
            "libgomp: cu",
            "libgomp: Trying to ",
            "libgomp: Copying of ",
            "libgomp: GCN ",
            "libgomp: device ",
            "libgomp: OMP_TARGET_OFFLOAD ",
            "ACC: ",
            "upload CUDA ",
            "download CUDA ",
            "launch CUDA ",
            "Accelerator Fatal Error",
            "Memory access fault by GPU",
            "Segmentation fault from GPU",
            "Encountered a map that ",
            "OFFLOAD ERROR: ");

    private LineTokenizer() {}

    public static Line read(byte[] bytes, int start, int end) {
        return ByteSearch.isAsciiWithout(bytes, start, end, ESCAPE)
                ? readPlain(bytes, start, end)
                : readDecorated(bytes, start, end);
    }

    /** Drops a terminal's colour codes, and makes blanks of the no-break spaces that come with text from a web page. */
    private static Line readDecorated(byte[] bytes, int start, int end) {
        byte[] plain = new byte[end - start];
        int length = 0;
        for (int index = start; index < end; ) {
            if (bytes[index] == ESCAPE) {
                index = afterEscape(bytes, index, end);
            } else if (bytes[index] == (byte) 0xC2 && index + 1 < end && bytes[index + 1] == (byte) 0xA0) {
                plain[length++] = ' ';
                index += 2;
            } else {
                plain[length++] = bytes[index++];
            }
        }
        LinePrefixes prefixes = new LinePrefixes(plain, length);
        Line line = readPlain(plain, prefixes.strip(0), length);
        return prefixes.label() == LinePrefixes.NO_LABEL ? line : line.withLabel(prefixes.label());
    }

    /** ECMA-48: an optional {@code [}, parameter and intermediate bytes, then one final byte. */
    private static int afterEscape(byte[] bytes, int escape, int end) {
        int index = escape + 1;
        boolean control = index < end && bytes[index] == '[';
        index += control ? 1 : 0;
        while (index < end && bytes[index] >= ' ' && bytes[index] <= (control ? '?' : '/')) {
            index++;
        }
        return index + 1;
    }

    private static Line readPlain(byte[] bytes, int start, int end) {
        int trimmed = end;
        while (trimmed > start && bytes[trimmed - 1] >= 0 && bytes[trimmed - 1] <= ' ') {
            trimmed--;
        }
        int text = start;
        while (text < end && (bytes[text] == ' ' || bytes[text] == '\t')) {
            text++;
        }
        Line line = text < trimmed ? recognise(new Cursor(bytes, text, trimmed), start) : Line.OUTPUT;
        return text - start >= RUNAWAY_BLANKS ? line.withBlanks(text - start) : line;
    }

    private static Line recognise(Cursor text, int lineStart) {
        Line line = LlvmPrefixes.read(text, lineStart);
        return line != null ? line : withoutPrefix(text, lineStart);
    }

    /** For a line, or the rest of one, that has none of LLVM's prefixes. */
    static Line withoutPrefix(Cursor text, int lineStart) {
        Line line = atStart(text);
        if (line == null) {
            line = FunctionTraceLines.read(text.copy(), lineStart);
        }
        int index = text.position();
        while (isOpen(line) && (index = INSIDE_A_LINE.find(text, index + 1)) != NOT_FOUND) {
            Line inner = atStart(text.slice(index, text.end()));
            if (inner != null && isSure(inner.token())) {
                line = inner.withLead(text.slice(lineStart, index).text());
            }
        }
        return line != null ? line : Line.OUTPUT;
    }

    private static boolean isOpen(@Nullable Line line) {
        return line == null || line.token() == Plain.NOT_UNDERSTOOD;
    }

    private static boolean isSure(Token token) {
        return token != Plain.NOT_UNDERSTOOD && token != Plain.CHATTER;
    }

    private static @Nullable Line atStart(Cursor text) {
        // Threads leave bodies without a prefix. Only a whole one is believed, as the program may print anything.
        Token bare = LlvmInfoLines.read(text.copy());
        if (bare == null || bare == Plain.NOT_UNDERSTOOD || bare instanceof Token.Note) {
            bare = LlvmFailureLines.readBare(text.copy());
        }
        bare = bare != null ? bare : ToolLines.read(text.copy());
        if (bare != null) {
            return Line.of(bare);
        }
        Line line = LlvmDebugLines.readBare(text.copy());
        line = line != null ? line : RocmLines.read(text.copy());
        line = line != null ? line : GccLines.read(text.copy());
        line = line != null ? line : CrayLines.read(text.copy());
        line = line != null ? line : NvidiaLines.read(text.copy());
        return line != null ? line : testStart(text.copy());
    }

    private static @Nullable Line testStart(Cursor text) {
        if (!text.skip("Start ")) {
            return null;
        }
        long number = text.count();
        return text.expect(": ").failed() ? null : Line.of(new Token.TestStart((int) number));
    }
}
