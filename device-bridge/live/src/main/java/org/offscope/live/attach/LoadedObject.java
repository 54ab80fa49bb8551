package org.offscope.live.attach;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.offscope.live.child.MemoryRegion;

/** An executable or library of a running x86-64 process. It is read from memory: its file may have been rebuilt. */
final class LoadedObject {
    private static final int MAGIC = 0x464c457f;
    private static final int CLASS_64 = 2;
    private static final int PROGRAM_HEADER_BYTES = 56;
    private static final int PT_LOAD = 1;
    private static final int PT_DYNAMIC = 2;
    private static final int PF_X = 1;
    private static final int PF_W = 2;
    private static final long DT_PLTRELSZ = 2;
    private static final long DT_HASH = 4;
    private static final long DT_STRTAB = 5;
    private static final long DT_SYMTAB = 6;
    private static final long DT_RELA = 7;
    private static final long DT_RELASZ = 8;
    private static final long DT_STRSZ = 10;
    private static final long DT_JMPREL = 23;
    private static final long DT_GNU_HASH = 0x6ffffef5;
    private static final int SYMBOL_BYTES = 24;
    private static final int RELOCATION_BYTES = 24;
    private static final int R_GLOB_DAT = 6;
    private static final int R_JUMP_SLOT = 7;
    private static final long PAGE_BYTES = 4096;

    /** The word of a global offset table through which an object calls a function. */
    record Slot(String function, long address) {}

    private record Segment(int flags, long start, long end) {}

    private final ProcessMemory memory;
    private final MemoryRegion file;
    private final List<Segment> segments = new ArrayList<>();
    private final Map<Long, Long> tags = new HashMap<>();
    private long bias;

    private LoadedObject(ProcessMemory memory, MemoryRegion file) {
        this.memory = memory;
        this.file = file;
    }

    /** In the order of their addresses. */
    static List<LoadedObject> allOf(ProcessMemory memory, List<MemoryRegion> files) {
        List<LoadedObject> objects = new ArrayList<>();
        for (MemoryRegion file : files) {
            // Reading a device's mapping could disturb it.
            if (file.offset() != 0
                    || !file.path().startsWith("/")
                    || (file.path().startsWith("/dev/") && !file.path().startsWith("/dev/shm/"))) {
                continue;
            }
            LoadedObject object = new LoadedObject(memory, file);
            try {
                if (object.readHeaders() && object.isLoaded(files)) {
                    objects.add(object);
                }
            } catch (IOException _) {
                // Not an object that the loader mapped, or one that has just been closed.
            }
        }
        return objects;
    }

    private boolean readHeaders() throws IOException {
        ByteBuffer header = memory.read(file.start(), 64);
        if (header.getInt(0) != MAGIC || header.get(4) != CLASS_64) {
            return false;
        }
        long count = Short.toUnsignedLong(header.getShort(56));
        ByteBuffer table = memory.read(file.start() + header.getLong(32), count * PROGRAM_HEADER_BYTES);
        for (int at = 0; at < table.limit(); at += PROGRAM_HEADER_BYTES) {
            long address = table.getLong(at + 16);
            long size = table.getLong(at + 40);
            if (table.getInt(at) == PT_LOAD) {
                bias = segments.isEmpty() ? file.start() - (address & -PAGE_BYTES) : bias;
                segments.add(new Segment(table.getInt(at + 4), bias + address, bias + address + size));
            } else if (table.getInt(at) == PT_DYNAMIC) {
                ByteBuffer entries = memory.read(bias + address, size);
                while (entries.remaining() >= 2 * Long.BYTES) {
                    tags.put(entries.getLong(), entries.getLong());
                }
            }
        }
        // The loader makes these addresses absolute, and so tells its own mapping from a plain one of the same file.
        long names = tag(DT_STRTAB);
        return segments.stream().anyMatch(segment -> segment.start() <= names && names < segment.end());
    }

    private boolean isLoaded(List<MemoryRegion> files) {
        return segments.stream()
                .filter(segment -> (segment.flags() & PF_X) != 0)
                .allMatch(code -> files.stream()
                        .anyMatch(part -> part.executable() && part.start() < code.end() && code.end() <= part.end()));
    }

    MemoryRegion file() {
        return file;
    }

    private long tag(long name) {
        return tags.getOrDefault(name, 0L);
    }

    private String names() throws IOException {
        return new String(memory.read(tag(DT_STRTAB), tag(DT_STRSZ)).array(), ISO_8859_1);
    }

    /** The slots through which it calls any of {@code functions}. */
    List<Slot> slotsOf(List<String> functions) throws IOException {
        String names = names();
        List<String> mentioned = functions.stream().filter(names::contains).toList();
        List<Slot> slots = new ArrayList<>();
        if (!mentioned.isEmpty()) {
            addSlots(memory.read(tag(DT_JMPREL), tag(DT_PLTRELSZ)), names, mentioned, slots);
            addSlots(memory.read(tag(DT_RELA), tag(DT_RELASZ)), names, mentioned, slots);
        }
        return slots;
    }

    private void addSlots(ByteBuffer relocations, String names, List<String> functions, List<Slot> slots)
            throws IOException {
        for (int at = 0; at + RELOCATION_BYTES <= relocations.limit(); at += RELOCATION_BYTES) {
            int type = relocations.getInt(at + 8);
            if (type != R_JUMP_SLOT && type != R_GLOB_DAT) {
                continue;
            }
            int name = (int) memory.unsigned32(tag(DT_SYMTAB) + (long) SYMBOL_BYTES * relocations.getInt(at + 12));
            for (String function : functions) {
                if (names.startsWith(function + '\0', name)) {
                    slots.add(new Slot(function, bias + relocations.getLong(at)));
                }
            }
        }
    }

    /** The addresses of those of {@code functions} that it defines. */
    Map<String, Long> exports(List<String> functions) throws IOException {
        String names = names();
        ByteBuffer symbols = memory.read(tag(DT_SYMTAB), symbolCount() * SYMBOL_BYTES);
        Map<String, Long> found = new HashMap<>();
        for (String function : functions) {
            String terminated = function + '\0';
            for (int at = 0; at < symbols.limit(); at += SYMBOL_BYTES) {
                if (symbols.getShort(at + 6) != 0 && names.startsWith(terminated, symbols.getInt(at))) {
                    found.put(function, bias + symbols.getLong(at + 8));
                }
            }
        }
        return found;
    }

    /** Only the hash table tells: in the GNU kind, the last symbol ends the chain that starts last. */
    private long symbolCount() throws IOException {
        if (!tags.containsKey(DT_GNU_HASH)) {
            return memory.unsigned32(tag(DT_HASH) + 4);
        }
        long table = tag(DT_GNU_HASH);
        long bucketBytes = memory.unsigned32(table) * Integer.BYTES;
        long firstHashed = memory.unsigned32(table + 4);
        long bucketsAt = table + 16 + memory.unsigned32(table + 8) * Long.BYTES;
        long last = 0;
        for (ByteBuffer buckets = memory.read(bucketsAt, bucketBytes); buckets.hasRemaining(); ) {
            last = Math.max(last, buckets.getInt());
        }
        while (last > 0 && memory.unsigned32(bucketsAt + bucketBytes + (last - firstHashed) * Integer.BYTES) % 2 == 0) {
            last++;
        }
        return last + 1;
    }

    /** Executable bytes that nothing uses: the rest of the last page of its code. */
    OptionalLong spareCode(int bytes) {
        return segments.stream()
                .filter(segment -> (segment.flags() & PF_X) != 0)
                .flatMapToLong(segment -> spareBehind(segment, bytes).stream())
                .findFirst();
    }

    /** The same behind its writable data. */
    OptionalLong spareData(int bytes) {
        Segment last = segments.getLast(); // An earlier one may have been made read-only after relocation.
        return (last.flags() & PF_W) != 0 ? spareBehind(last, bytes) : OptionalLong.empty();
    }

    private OptionalLong spareBehind(Segment segment, int bytes) {
        long start = Math.ceilDiv(segment.end(), 16) * 16;
        long pageEnd = Math.ceilDiv(segment.end(), PAGE_BYTES) * PAGE_BYTES;
        boolean shared = segments.stream().anyMatch(other -> other.start() >= segment.end() && other.start() < pageEnd);
        return !shared && start + bytes <= pageEnd ? OptionalLong.of(start) : OptionalLong.empty();
    }
}
