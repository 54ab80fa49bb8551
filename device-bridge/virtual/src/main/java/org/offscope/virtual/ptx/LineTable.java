package org.offscope.virtual.ptx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.offscope.image.MalformedImageException;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.Section;
import org.offscope.image.io.Bytes;
import org.offscope.virtual.source.SourceLine;

/** Runs the DWARF 2 line programs that ptxas writes. Every function starts at address 0, so rows name theirs. */
final class LineTable {
    /** @param function the index of its symbol */
    record Row(long function, long address, SourceLine place) {}

    private final ByteBuffer data;
    private final Map<Integer, Long> relocations;
    private final List<Row> rows = new ArrayList<>();
    private final List<String> files = new ArrayList<>();
    private long function;
    private long address;
    private int file;
    private int line;

    private LineTable(byte[] data, Map<Integer, Long> relocations) {
        this.data = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
        this.relocations = relocations;
    }

    /** The rows of a section; none if it is missing or damaged, since a kernel runs without them. */
    static List<Row> read(ElfFile elf, String name) throws MalformedImageException {
        Section section = elf.section(name);
        if (section == null) {
            return List.of();
        }
        LineTable table = new LineTable(elf.contents(section).toArray(), relocations(elf, section));
        try {
            while (table.data.hasRemaining()) {
                table.readUnit();
            }
            return table.rows;
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException _) {
            return List.of();
        }
    }

    private static Map<Integer, Long> relocations(ElfFile elf, Section target) throws MalformedImageException {
        Map<Integer, Long> symbolByOffset = new HashMap<>();
        for (Section section : elf.sections()) {
            if ((section.type() == Section.REL || section.type() == Section.RELA) && section.info() == target.index()) {
                Bytes entries = elf.contents(section);
                for (long at = 0; at < entries.size(); at += section.type() == Section.REL ? 16 : 24) {
                    symbolByOffset.put((int) entries.u64(at), entries.u32(at + 12));
                }
            }
        }
        return symbolByOffset;
    }

    private void readUnit() {
        int end = data.getInt() + data.position();
        int version = data.getShort();
        int program = data.getInt() + data.position();
        int step = data.get();
        skip(version >= 4 ? 2 : 1);
        int lineBase = data.get();
        int lineRange = Byte.toUnsignedInt(data.get());
        int firstSpecial = Byte.toUnsignedInt(data.get());
        if (version > 4 || lineRange == 0 || program < data.position()) {
            throw new IllegalArgumentException();
        }
        int operandCounts = data.position() - 1;
        skip(firstSpecial - 1);
        readFiles();
        data.position(program);
        reset();
        while (data.position() < end) {
            int opcode = Byte.toUnsignedInt(data.get());
            if (opcode >= firstSpecial) {
                address += (long) ((opcode - firstSpecial) / lineRange) * step;
                line += lineBase + (opcode - firstSpecial) % lineRange;
                emit();
                continue;
            }
            switch (opcode) {
                case 0 -> extended();
                case 1 -> emit();
                case 2 -> address += number(false) * step;
                case 3 -> line += (int) number(true);
                case 4 -> file = (int) number(false);
                case 8 -> address += (long) ((255 - firstSpecial) / lineRange) * step;
                case 9 -> address += data.getChar();
                default -> {
                    for (int i = 0; i < data.get(operandCounts + opcode); i++) {
                        number(false);
                    }
                }
            }
        }
    }

    private void readFiles() {
        List<String> folders = new ArrayList<>(List.of(""));
        for (String folder = string(); !folder.isEmpty(); folder = string()) {
            folders.add(folder + "/");
        }
        files.clear();
        for (String name = string(); !name.isEmpty(); name = string()) {
            String folder = folders.get((int) number(false));
            files.add(name.startsWith("/") ? name : folder + name);
            number(false); // The time and the size.
            number(false);
        }
    }

    private void extended() {
        int length = (int) number(false);
        int opcode = data.get();
        if (opcode == 1) {
            line = 0; // No line is known past the end of a sequence.
            emit();
            reset();
        } else if (opcode == 2) {
            function = relocations.getOrDefault(data.position(), -1L);
            address = data.getLong(data.position());
        }
        skip(length - 1);
    }

    private void reset() {
        address = 0;
        file = 1;
        line = 1;
    }

    private void emit() {
        if (file >= 1 && file <= files.size()) {
            rows.add(new Row(function, address, new SourceLine(files.get(file - 1), line)));
        }
    }

    private void skip(int bytes) {
        data.position(data.position() + Math.max(bytes, 0));
    }

    private long number(boolean signed) {
        long value = 0;
        int shift = 0;
        byte next;
        do {
            next = data.get();
            value |= (next & 0x7fL) << shift;
            shift += 7;
        } while (next < 0);
        return signed && (next & 0x40) != 0 ? value | (-1L << shift) : value;
    }

    private String string() {
        int start = data.position();
        int length = 0;
        while (data.get() != 0) {
            length++;
        }
        return new String(data.array(), start, length, UTF_8);
    }
}
