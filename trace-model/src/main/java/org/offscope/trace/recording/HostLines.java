package org.offscope.trace.recording;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.dwarf.LineTable;
import org.offscope.trace.SourceLocation;

/** The lines of GCC's and Flang's constructs, from the parts of the program's line table that the agent recorded. */
final class HostLines {
    /** A large unit takes megabytes once it is read, and a program's constructs come from a few at a time. */
    private static final int UNITS_KEPT = 16;

    private final boolean copyBytes;
    private final Map<Long, MemorySegment> bytesById = new HashMap<>();
    private final SequencedMap<Long, List<LineTable.Row>> rowsByUnit = new LinkedHashMap<>();
    private final Map<Long, SourceLocation> byOwner = new HashMap<>();

    HostLines(boolean copyBytes) {
        this.copyBytes = copyBytes;
    }

    void addBytes(Fields fields) {
        bytesById.put(fields.unsigned(), RecordedDevice.kept(fields.bytes(), copyBytes));
    }

    void addCode(Fields fields) {
        long owner = fields.unsigned();
        long unit = fields.unsigned();
        MemorySegment strings = bytesById.getOrDefault(fields.unsigned(), MemorySegment.NULL);
        List<LineTable.Row> rows = rowsByUnit.computeIfAbsent(
                unit, _ -> LineTable.read(bytesById.getOrDefault(unit, MemorySegment.NULL), strings));
        if (rowsByUnit.size() > UNITS_KEPT) {
            rowsByUnit.pollFirstEntry();
        }
        FileLine found = LineTable.lineAt(rows, fields.unsigned(), fields.unsigned() != 0);
        if (found != null) {
            byOwner.put(owner, new SourceLocation(found.file(), found.line(), found.column()));
        }
    }

    /** The place of the kernel or site that is being defined. */
    @Nullable
    SourceLocation of(long id) {
        return byOwner.remove(id);
    }
}
