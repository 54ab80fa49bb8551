package org.offscope.image.dwarf;

import java.util.ArrayList;
import java.util.List;
import org.offscope.image.MalformedImageException;
import org.offscope.image.io.Bytes;

/**
 * The header of one line program.
 *
 * @param files by their number in the program; the path of an unused number is empty
 */
record LineHeader(int instructionBytes, int lineBase, int lineRange, List<Integer> operandCounts, List<String> files) {
    private static final int CONTENT_PATH = 1;
    private static final int CONTENT_FOLDER = 2;
    private static final int FORM_DATA2 = 0x05;
    private static final int FORM_STRING = 0x08;
    private static final int FORM_DATA1 = 0x0b;
    private static final int FORM_UDATA = 0x0f;
    private static final int FORM_DATA16 = 0x1e;
    private static final int FORM_LINE_STRP = 0x1f;

    /** A folder or a file. */
    private record Entry(String name, long folder) {}

    /** Leaves {@code unit} at the start of its program. */
    static LineHeader read(DwarfReader unit, int offsetBytes, Bytes strings) throws MalformedImageException {
        long version = unit.fixed(Short.BYTES);
        unit.take(version >= 5 ? 2 : 0); // The sizes of an address and of a segment selector.
        DwarfReader in = unit.take(unit.fixed(offsetBytes));
        int instructionBytes = in.u8();
        in.take(version >= 4 ? 2 : 1); // Operations in an instruction, and whether rows start statements.
        int lineBase = (byte) in.u8();
        int lineRange = in.u8();
        if (version < 2 || version > 5 || lineRange == 0) {
            throw new MalformedImageException("a line program has an unknown header");
        }
        List<Integer> operandCounts = new ArrayList<>();
        for (int left = in.u8() - 1; left > 0; left--) {
            operandCounts.add(in.u8());
        }
        List<Entry> folders = version >= 5 ? entries(in, offsetBytes, strings) : oldEntries(in, false);
        List<Entry> files = version >= 5 ? entries(in, offsetBytes, strings) : oldEntries(in, true);
        return new LineHeader(
                instructionBytes,
                lineBase,
                lineRange,
                operandCounts,
                files.stream().map(file -> path(folders, file)).toList());
    }

    int firstSpecial() {
        return operandCounts.size() + 1;
    }

    long addressStep(int specialOpcode) {
        return (long) ((specialOpcode - firstSpecial()) / lineRange) * instructionBytes;
    }

    /** Folder 0 is where the compiler ran, and the others may be relative to it. */
    private static String path(List<Entry> folders, Entry file) {
        if (file.name().isEmpty() || file.folder() < 0 || file.folder() >= folders.size()) {
            return file.name();
        }
        String inFolder = file.folder() == 0 ? file.name() : resolve(folders.get((int) file.folder()), file.name());
        return resolve(folders.getFirst(), inFolder);
    }

    private static String resolve(Entry folder, String path) {
        return folder.name().isEmpty() || path.startsWith("/") ? path : folder.name() + "/" + path;
    }

    /** Up to DWARF 4 the lists count from 1. */
    private static List<Entry> oldEntries(DwarfReader in, boolean areFiles) throws MalformedImageException {
        List<Entry> entries = new ArrayList<>(List.of(new Entry("", 0)));
        for (String name = in.string(); !name.isEmpty(); name = in.string()) {
            entries.add(new Entry(name, areFiles ? in.leb128(false) : 0));
            for (int i = 0; areFiles && i < 2; i++) {
                in.leb128(false); // The time and the size.
            }
        }
        return entries;
    }

    /** In DWARF 5 a list starts with the content and the form of each of its fields. */
    private static List<Entry> entries(DwarfReader in, int offsetBytes, Bytes strings) throws MalformedImageException {
        long[] layout = new long[2 * in.u8()];
        for (int i = 0; i < layout.length; i++) {
            layout[i] = in.leb128(false);
        }
        List<Entry> entries = new ArrayList<>();
        for (long left = in.leb128(false); left > 0 && layout.length > 0; left--) {
            String name = "";
            long folder = 0;
            for (int i = 0; i < layout.length; i += 2) {
                Entry field = switch ((int) layout[i + 1]) {
                    case FORM_STRING -> new Entry(in.string(), 0);
                    case FORM_LINE_STRP -> new Entry(strings.string(in.fixed(offsetBytes), "a path"), 0);
                    case FORM_UDATA -> new Entry("", in.leb128(false));
                    case FORM_DATA1 -> new Entry("", in.fixed(1));
                    case FORM_DATA2 -> new Entry("", in.fixed(2));
                    case FORM_DATA16 -> new Entry("", in.fixed(16));
                    default -> throw new MalformedImageException("a line program names files in an unknown form");
                };
                name = layout[i] == CONTENT_PATH ? field.name() : name;
                folder = layout[i] == CONTENT_FOLDER ? field.folder() : folder;
            }
            entries.add(new Entry(name, folder));
        }
        return entries;
    }
}
