package org.offscope.trace.recording;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.recording.OpenLaunch.Convention;

/** A construct that a thread has entered and not yet left. */
final class RecordedRegion {
    private static final int WIDEST_ALIGNMENT = 16;

    final Site site;
    final @Nullable RecordedRegion outer;
    final int device;
    final long teams;
    final long threads;

    /** Address, size and base offset of each item in turn. */
    private final long[] items;

    /** The named items, by address and then the largest first. Null until a name is asked for. */
    private int @Nullable [] named;

    /** For each place in {@link #named}, the nearest earlier one whose item ends later, or -1. */
    private int[] enclosing = {};

    /** By address, the size of the largest item there. Null until it is needed. */
    private @Nullable Map<Long, Long> widestAt;

    int event;
    long startNanos;
    int launch = Events.NONE;
    boolean launchPresumed;

    /** The events of an earlier entry with the very same values, or {@link Events#NONE}. */
    int twin = Events.NONE;

    int twinLaunch = Events.NONE;

    /** Reads a region's record from after its site. */
    RecordedRegion(Site site, @Nullable RecordedRegion outer, Fields fields) {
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
        RecordedRegion before = site.latest;
        site.latest = this;
        // The names of GCC's items depend on the variables that are known by then.
        if (before != null
                && site.convention != Convention.TABLE
                && before.teams == teams
                && before.threads == threads
                && Arrays.equals(before.items, items)) {
            twin = before.event;
            twinLaunch = before.launchPresumed ? Events.NONE : before.launch;
            named = before.named;
            enclosing = before.enclosing;
            widestAt = before.widestAt;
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

    /** Whether an item stands for host memory that gets or has a mapping, or is a pointer to such memory. */
    boolean pointsToMemory(int item) {
        long others = MapType.NOT_MAPPED | MapType.RETURN_ADDRESS;
        return (site.types[item] & others) == 0;
    }

    /** The name of the innermost named item that holds a whole range, or {@link Events#NONE}. O(log n). */
    int nameOf(long address, long bytes) {
        int[] sorted = named();
        int at = firstAbove(sorted, address) - 1;
        while (at >= 0 && end(sorted[at]) < address + bytes) {
            at = enclosing[at];
        }
        return at < 0 ? Events.NONE : site.names[sorted[at]];
    }

    /** The name for an allocation, which the runtime may have padded for alignment. */
    int nameStartingAt(long address) {
        int[] sorted = named();
        int at = firstAbove(sorted, address - 1);
        return at < sorted.length && address(sorted[at]) == address && (site.types[sorted[at]] & MapType.PRIVATE) == 0
                ? site.names[sorted[at]]
                : Events.NONE;
    }

    private long end(int item) {
        return address(item) + bytes(item);
    }

    private int firstAbove(int[] sorted, long address) {
        int low = 0;
        for (int high = sorted.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (address(sorted[middle]) > address) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private int[] named() {
        if (named == null) {
            named = IntStream.range(0, itemCount())
                    .filter(item -> site.names[item] != Events.NONE
                            && bytes(item) > 0
                            && (site.types[item] & MapType.LITERAL) == 0)
                    .boxed()
                    .sorted(Comparator.comparingLong(this::address).thenComparingLong(item -> -bytes(item)))
                    .mapToInt(Integer::intValue)
                    .toArray();
            enclosing = new int[named.length];
            for (int at = 0; at < named.length; at++) {
                enclosing[at] = at - 1;
                while (enclosing[at] >= 0 && end(named[enclosing[at]]) <= end(named[at])) {
                    enclosing[at] = enclosing[enclosing[at]];
                }
            }
        }
        return named;
    }

    /** The bytes that LLVM 17 and later allocate in front of a partly mapped struct, so that its members stay aligned. */
    int paddingOf(long host, long allocated) {
        if (host % WIDEST_ALIGNMENT == 0 || site.convention == Convention.TABLE) {
            return 0;
        }
        if (widestAt == null) {
            widestAt = IntStream.range(0, itemCount())
                    .boxed()
                    .collect(Collectors.toMap(this::address, this::bytes, Math::max));
        }
        long padding = allocated - widestAt.getOrDefault(host, allocated);
        return padding > 0 && padding < WIDEST_ALIGNMENT && (host - padding) % (2 * Long.highestOneBit(padding)) == 0
                ? (int) padding
                : 0;
    }
}
