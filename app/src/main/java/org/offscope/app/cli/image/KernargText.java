package org.offscope.app.cli.image;

import org.offscope.app.cli.Page;
import org.offscope.image.HostcallGuess;
import org.offscope.image.Kernarg;
import org.offscope.image.KernargRow;
import org.offscope.image.KernargSpan;

/** Draws an argument segment to scale in text: three characters for a byte, 32 bytes in a row. */
final class KernargText {
    private static final int ROW_BYTES = 32;
    private static final int BYTE_WIDTH = 3;
    private static final String HOSTCALL = "HOSTCALL";

    private KernargText() {}

    static void draw(Kernarg kernarg, Page page) {
        HostcallGuess guess = kernarg.hostcallGuess();
        for (KernargRow row : KernargRow.of(kernarg, ROW_BYTES)) {
            StringBuilder line = new StringBuilder();
            for (KernargRow.Piece piece : row.pieces()) {
                line.append(cell(piece));
            }
            String more = row.repeats() > 1 ? " × " + row.repeats() : "";
            page.line(offset(row.offset()) + line + (line.isEmpty() ? "" : "|") + more);
            if (guess != null && row.holdsGuess()) {
                String blanks = " ".repeat(offset(0).length() + BYTE_WIDTH * (guess.offset() - row.offset()));
                page.line(blanks + centred("positional guess", BYTE_WIDTH * HostcallGuess.SIZE + 1, '^'));
            }
        }
    }

    private static String cell(KernargRow.Piece piece) {
        KernargSpan span = piece.span();
        int room = BYTE_WIDTH * piece.size() - 1;
        String inside = switch (span.role()) {
            case EXPLICIT -> centred(span.labelWithin(room), room, '=');
            case IMPLICIT, UNDESCRIBED -> centred(span.labelWithin(room), room, '-');
            case HOSTCALL -> centred(room < HOSTCALL.length() ? "" : HOSTCALL, room, '#');
            case PADDING -> ".".repeat(room);
        };
        return "|" + inside;
    }

    private static String centred(String label, int width, char fill) {
        String text = label.length() + 2 <= width ? " " + label + " " : label + " ".repeat(width - label.length());
        int left = (width - text.length()) / 2;
        return String.valueOf(fill).repeat(left) + text + String.valueOf(fill).repeat(width - text.length() - left);
    }

    private static String offset(int offset) {
        String number = Integer.toString(offset);
        return " ".repeat(Math.max(0, 6 - number.length())) + number + " ";
    }
}
