package org.offscope.trace.recording;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;

/** A construct that a thread has entered and not yet left. */
final class OpenRegion {
    final Site site;
    final @Nullable OpenRegion outer;
    final int device;
    final long teams;
    final long threads;

    /** Address, size and base offset of each item in turn. */
    private final long[] items;

    int event;
    int launch = Events.NONE;
    boolean launchPresumed;

    /** Reads a region's record from after its site. */
    OpenRegion(Site site, @Nullable OpenRegion outer, Fields fields) {
        this.site = site;
        this.outer = outer;
        device = (int) fields.signed();
        teams = fields.signed();
        threads = fields.signed();
        if (fields.count() != site.types.length) {
            throw new Fields.DamagedRecord();
        }
        items = new long[3 * site.types.length];
        for (int i = 0; i < items.length; i += 3) {
            items[i] = fields.unsigned();
            items[i + 1] = fields.unsigned();
            items[i + 2] = fields.signed();
        }
    }

    int itemCount() {
        return site.types.length;
    }

    long address(int item) {
        return items[3 * item];
    }

    long bytes(int item) {
        return items[3 * item + 1];
    }

    long baseOffset(int item) {
        return items[3 * item + 2];
    }

    /** Whether an item stands for host memory that gets, or has, a mapping. */
    boolean mapsMemory(int item) {
        return bytes(item) > 0 && pointsToMemory(item);
    }

    /** The same, or a pointer to such memory. */
    boolean pointsToMemory(int item) {
        long others = MapType.LITERAL | MapType.PRIVATE | MapType.ATTACH | MapType.RETURN_ADDRESS;
        return (site.types[item] & others) == 0;
    }

    /** The name of the smallest named item that holds a whole range, or {@link Events#NONE}. */
    int nameOf(long address, long bytes) {
        int best = Events.NONE;
        for (int i = 0; i < itemCount(); i++) {
            boolean holds = address >= address(i) && address + bytes <= address(i) + bytes(i);
            boolean named = site.names[i] != Events.NONE && (site.types[i] & MapType.LITERAL) == 0;
            if (holds && named && (best == Events.NONE || bytes(i) < bytes(best))) {
                best = i;
            }
        }
        return best == Events.NONE ? Events.NONE : site.names[best];
    }

    /** The name for an allocation, which the runtime may have padded for alignment. */
    int nameStartingAt(long address) {
        for (int i = 0; i < itemCount(); i++) {
            if (address(i) == address && mapsMemory(i) && site.names[i] != Events.NONE) {
                return site.names[i];
            }
        }
        return Events.NONE;
    }
}
