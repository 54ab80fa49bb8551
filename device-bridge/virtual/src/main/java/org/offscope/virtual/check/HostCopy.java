package org.offscope.virtual.check;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.HostMemory;
import org.offscope.virtual.memory.AddressSpace;

/** The bytes on which a buffer and the host's memory last agreed, and which of them the host has changed since. */
final class HostCopy {
    /** Added to a device address, it gives the host's. */
    final long toHost;

    /** The size of the copy that told where the host's memory is. */
    final long witnessBytes;

    private final Shadow shadow;
    private final byte[] @Nullable [] agreed;

    /** The bytes that were copied, and not written by a kernel since. */
    private final Bits shared;

    /** By page, the launch in which it was last compared. */
    private final int[] comparedIn;

    private int countedIn;
    private int pagesCompared;
    private @Nullable Bits stale;

    HostCopy(Shadow shadow, long toHost, long witnessBytes) {
        this.shadow = shadow;
        this.toHost = toHost;
        this.witnessBytes = witnessBytes;
        agreed = new byte[shadow.pages][];
        shared = new Bits(shadow.memory.region());
        comparedIn = new int[shadow.pages];
    }

    /** These bytes are now the same on both sides. */
    void agree(long address, long bytes) {
        for (long at = address, end = address + bytes; at < end; at = shadow.startOf(shadow.pageOf(at) + 1)) {
            int page = shadow.pageOf(at);
            byte[] kept = agreed[page] != null
                    ? agreed[page]
                    : new byte[(int) Math.min(Shadow.PAGE_BYTES, shadow.end() - shadow.startOf(page))];
            MemorySegment.copy(
                    shadow.memory.contents(),
                    JAVA_BYTE,
                    at - shadow.memory.address,
                    kept,
                    (int) (at - shadow.startOf(page)),
                    (int) (Math.min(end, shadow.startOf(page + 1)) - at));
            agreed[page] = kept;
        }
        shared.fill(address, bytes, true);
    }

    /** The device has its own values there, whatever the host does. */
    void part(long address, long bytes) {
        shared.fill(address, bytes, false);
    }

    void written(long address, int bytes) {
        shared.clear(address, bytes);
    }

    /** Whether a launch has compared all of it, and none was ever stale. */
    boolean isAllFresh(int launch) {
        return stale == null && countedIn == launch && pagesCompared == shadow.pages;
    }

    /** Compares a page with the host's memory when a launch first reads it. */
    boolean isStale(long address, int bytes, int launch, HostMemory host) {
        int page = shadow.pageOf(address);
        if (comparedIn[page] != launch) {
            comparedIn[page] = launch;
            pagesCompared = countedIn == launch ? pagesCompared + 1 : 1;
            countedIn = launch;
            compare(page, host);
        }
        return stale != null && stale.any(address, bytes) && shared.any(address, bytes);
    }

    private void compare(int page, HostMemory host) {
        byte[] kept = agreed[page];
        if (kept == null) {
            return;
        }
        long start = shadow.startOf(page);
        byte[] now = new byte[kept.length];
        int known;
        try {
            known = host.read(start + toHost, MemorySegment.ofArray(now));
        } catch (IOException gone) {
            throw new UncheckedIOException(gone);
        }
        if (stale != null) {
            stale.fill(start, kept.length, false);
        }
        int first = Arrays.mismatch(kept, 0, known, now, 0, known);
        for (int i = first; first >= 0 && i < known; i++) {
            if (kept[i] != now[i] && shared.any(start + i, 1) && !isPointer(kept, i & -Long.BYTES)) {
                stale = stale != null ? stale : new Bits(shadow.memory.region());
                stale.set(start + i, 1);
            }
        }
    }

    /** The runtime gives each side its own value of one. */
    private static boolean isPointer(byte[] kept, int at) {
        return at + Long.BYTES <= kept.length
                && (MemorySegment.ofArray(kept).get(JAVA_LONG_UNALIGNED, at) & ~AddressSpace.RAISED) >>> 52
                        == AddressSpace.SHARED >>> 52;
    }
}
