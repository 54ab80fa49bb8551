package org.offscope.image.dwarf;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.io.Bytes;

/** Runs the line programs of DWARF 2 to 5. */
public final class LineTable {
    private static final int EXTENDED = 0;
    private static final int COPY = 1;
    private static final int ADVANCE_PC = 2;
    private static final int ADVANCE_LINE = 3;
    private static final int SET_FILE = 4;
    private static final int SET_COLUMN = 5;
    private static final int CONST_ADD_PC = 8;
    private static final int FIXED_ADVANCE_PC = 9;
    private static final int END_SEQUENCE = 1;
    private static final int SET_ADDRESS = 2;
    private static final FileLine NO_LINE = new FileLine("", 0, 0);

    /**
     * The line of the code from an address up to the next row's. The row that ends a sequence has line 0.
     *
     * @param addressField where the sequence's address stands in the table, which is what a relocation refers to
     */
    public record Row(long addressField, long address, FileLine line) {}

    private final List<Row> rows = new ArrayList<>();
    private List<String> files = List.of();
    private long addressField;
    private long address;
    private long file;
    private int line;
    private int column;

    private LineTable() {}

    /** The rows of some units, as far as they are undamaged. {@code strings} is {@code .debug_line_str}, or empty. */
    public static List<Row> read(MemorySegment units, MemorySegment strings) {
        LineTable table = new LineTable();
        try {
            for (DwarfReader in = new DwarfReader(new Bytes(units, "the line table")); in.hasMore(); ) {
                long length = in.fixed(Integer.BYTES);
                int offsetBytes = length == 0xffffffffL ? Long.BYTES : Integer.BYTES;
                DwarfReader unit = in.take(offsetBytes == Long.BYTES ? in.fixed(Long.BYTES) : length);
                table.run(LineHeader.read(unit, offsetBytes, new Bytes(strings, "the line strings")), unit);
            }
        } catch (MalformedImageException _) {
            // Code can be run and recorded without its lines.
        }
        return table.rows;
    }

    /** The paths of the unit at an offset, by their number; none if it is damaged. */
    static List<String> files(MemorySegment units, long offset, MemorySegment strings) {
        try {
            DwarfReader in = DwarfReader.at(new Bytes(units, "the line table"), offset);
            boolean wide = in.fixed(Integer.BYTES) == 0xffffffffL;
            in.skip(wide ? Long.BYTES : 0);
            return LineHeader.read(in, wide ? Long.BYTES : Integer.BYTES, new Bytes(strings, "the line strings"))
                    .files();
        } catch (MalformedImageException _) {
            return List.of();
        }
    }

    /** The line at an address of a linked program. Of rows at one address, a function's is the first. */
    public static @Nullable FileLine lineAt(List<Row> rows, long address, boolean ofFunction) {
        for (int i = 0; i + 1 < rows.size(); i++) {
            Row row = rows.get(i);
            boolean starts = ofFunction && row.address() == address;
            if (row.line().line() > 0
                    && (starts
                            || (row.address() <= address
                                    && address < rows.get(i + 1).address()))) {
                return row.line();
            }
        }
        return null;
    }

    private void run(LineHeader header, DwarfReader program) throws MalformedImageException {
        files = header.files();
        reset();
        while (program.hasMore()) {
            int opcode = program.u8();
            if (opcode >= header.firstSpecial()) {
                address += header.addressStep(opcode);
                line += header.lineBase() + (opcode - header.firstSpecial()) % header.lineRange();
                emit();
                continue;
            }
            switch (opcode) {
                case EXTENDED -> extended(program.take(program.leb128(false)));
                case COPY -> emit();
                case ADVANCE_PC -> address += program.leb128(false) * header.instructionBytes();
                case ADVANCE_LINE -> line += (int) program.leb128(true);
                case SET_FILE -> file = program.leb128(false);
                case SET_COLUMN -> column = (int) program.leb128(false);
                case CONST_ADD_PC -> address += header.addressStep(255);
                case FIXED_ADVANCE_PC -> address += program.fixed(Short.BYTES);
                default -> {
                    for (int i = 0; i < header.operandCounts().get(opcode - 1); i++) {
                        program.leb128(false);
                    }
                }
            }
        }
    }

    private void extended(DwarfReader operands) throws MalformedImageException {
        int opcode = operands.u8();
        if (opcode == END_SEQUENCE) {
            rows.add(new Row(addressField, address, NO_LINE));
            reset();
        } else if (opcode == SET_ADDRESS) {
            addressField = operands.position();
            address = operands.fixed(Long.BYTES);
        }
    }

    private void reset() {
        address = 0;
        file = 1;
        line = 1;
        column = 0;
    }

    private void emit() {
        String path = file >= 0 && file < files.size() ? files.get((int) file) : "";
        rows.add(new Row(addressField, address, path.isEmpty() ? NO_LINE : new FileLine(path, line, column)));
    }
}
