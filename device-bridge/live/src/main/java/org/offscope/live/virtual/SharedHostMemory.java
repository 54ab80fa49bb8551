package org.offscope.live.virtual;

import static org.offscope.live.virtual.DriverProtocol.ANSWER_MERGE_HOST;
import static org.offscope.live.virtual.DriverProtocol.ANSWER_READ_HOST;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.HostMemory;
import org.offscope.virtual.Region;

/** The memory of a program that its kernels may use, reached through the driver while a launch lasts. A debugger's thread may use it too. */
final class SharedHostMemory implements HostMemory {
    /** All addresses that Linux gives a process. */
    private static final Region EVERYTHING = region(1 << 16, (1L << 48) - (1 << 16));

    private final DriverChannel channel;
    /** The managed and pinned blocks, by address. */
    private final NavigableMap<Long, Region> blocks = new TreeMap<>();

    private boolean unified;

    SharedHostMemory(DriverChannel channel) {
        this.channel = channel;
    }

    private static Region region(long address, long bytes) {
        return new Region(Region.Kind.BUFFER, "", address, bytes, false);
    }

    void add(long address, long bytes) {
        blocks.put(address, region(address, bytes));
    }

    /** Tells whether a block began there. */
    boolean remove(long address) {
        return blocks.remove(address) != null;
    }

    void setUnified(boolean required) {
        unified = required;
    }

    boolean isUnified() {
        return unified;
    }

    boolean isEmpty() {
        return !unified && blocks.isEmpty();
    }

    @Nullable
    Region blockAt(long address) {
        Map.Entry<Long, Region> below = blocks.floorEntry(address);
        return below != null && below.getValue().holds(address, 1) ? below.getValue() : null;
    }

    @Override
    public @Nullable Region sharedAround(long address) {
        return unified && EVERYTHING.holds(address, 1) ? EVERYTHING : blockAt(address);
    }

    @Override
    public int read(long address, MemorySegment into) throws IOException {
        synchronized (channel) {
            channel.send(ANSWER_READ_HOST, address, into.byteSize());
            int bytes = channel.receive().payloadBytes();
            channel.receivePayload(into.asSlice(0, bytes));
            return bytes;
        }
    }

    @Override
    public void merge(long address, MemorySegment before, MemorySegment after) throws IOException {
        synchronized (channel) {
            channel.send(ANSWER_MERGE_HOST, address, 0, before, after);
        }
    }
}
