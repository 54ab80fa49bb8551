package org.offscope.trace.findings.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Failure;
import org.offscope.trace.Units;
import org.offscope.trace.findings.scan.ReportedFailure;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Wording;
import org.offscope.trace.memory.Buffer;

/**
 * Says what lay at a faulting address.
 *
 * @param buffer the buffer that it lay in or next to, if any
 * @param start where the range that it is measured against starts, on the host or on the device
 * @param event where that buffer was mapped or last seen, or {@link Events#NONE}
 */
record FaultAddress(@Nullable Buffer buffer, long start, int event, String sentence, String fix) {
    /** An index that overshoots by more than this, and by more than the buffer's size, is not plainly about it. */
    private static final long NEAR_BYTES = 64 * 1024;

    private static final String CHECK_POINTERS =
            "Check that every pointer the kernel follows is mapped, also those inside structs.";

    static final String CHECK_BOUNDS = "Compare the kernel's loop bounds and indexes with the section that is mapped.";
    private static final int RECENT_EVENTS = 64;
    static final String MAP_NULL = "A pointer whose data is not mapped reaches a kernel as null. " + CHECK_POINTERS;
    static final String MAP_THROUGH =
            "The kernel followed a pointer that was never translated. Map the data through that pointer, as in map(s.p[0:n]).";
    static final String KEEP_MAPPED =
            "Keep it mapped until the last kernel that uses it has finished, and drop device pointers to it when it is released.";

    /** A range that an earlier event told of. */
    private record Seen(Buffer buffer, long device, int event, boolean live) {
        long deviceDistance(long address) {
            return distance(address, device, buffer.bytes());
        }
    }

    static FaultAddress explain(RuleContext context, ReportedFailure failure, long address) {
        String hex = Units.address(address);
        if (address >= 0 && address < NEAR_BYTES) {
            return nearNull(context, failure, "The address " + hex + " is a null pointer, or a small offset from one.");
        } else if (failure.report().buffer() != null) {
            Failure.Range told = failure.report().buffer();
            Seen range = new Seen(
                    new Buffer(null, failure.rank().number, Events.ABSENT, told.bytes()),
                    told.address(),
                    Events.NONE,
                    true);
            FaultAddress found = range.deviceDistance(address) == 0
                    ? inside(context, range, address)
                    : near(context, range, address);
            return new FaultAddress(found.buffer, found.start, found.event, found.sentence, CHECK_BOUNDS);
        }
        List<Seen> seen = new ArrayList<>();
        failure.live()
                .forEach(lifetime -> seen.add(
                        new Seen(lifetime.buffer(), lifetime.mapping.deviceAddress(), lifetime.origin(), true)));
        boolean besideHostMemory = addEarlier(context, failure, address, seen);
        Optional<Seen> inside = seen.stream()
                .filter(range -> range.deviceDistance(address) == 0)
                .findFirst();
        Optional<Seen> onHost =
                seen.stream().filter(range -> range.buffer().holds(address)).findFirst();
        Optional<Seen> near = seen.stream()
                .filter(range -> range.deviceDistance(address)
                        <= Math.max(NEAR_BYTES, range.buffer().bytes()))
                .min(Comparator.comparingLong(range -> range.deviceDistance(address)));
        if (inside.isPresent()) {
            return inside(context, inside.get(), address);
        } else if (onHost.isPresent()) {
            Seen range = onHost.get();
            return new FaultAddress(
                    range.buffer(),
                    range.buffer().hostAddress(),
                    range.event(),
                    "The address " + hex + " is a host address, in the host's copy of "
                            + Wording.variable(range.buffer()) + ".",
                    MAP_THROUGH);
        } else if (near.isPresent()) {
            return near(context, near.get(), address);
        } else if (besideHostMemory) {
            return alone(
                    "The address " + hex
                            + " lies among the program's host addresses but in no mapped buffer: it looks like host memory that was never mapped.",
                    CHECK_POINTERS);
        }
        return seen.stream().allMatch(range -> range.device() == Events.ABSENT)
                ? alone(
                        "The input shows no mapping at or near the address " + hex + ".",
                        failure.logMore(context.trace) + ", to see the mappings.")
                : alone(
                        "The address " + hex
                                + " is in no buffer that was ever mapped, nor near one: it may be host memory that was never mapped, or a wild index.",
                        CHECK_POINTERS);
    }

    /** Cray allocates 0 bytes for a pointer that has no section. */
    private static FaultAddress nearNull(RuleContext context, ReportedFailure failure, String sentence) {
        for (int event = failure.event() - 1; event >= Math.max(0, failure.event() - RECENT_EVENTS); event--) {
            String name = context.trace.nameOf(event);
            if (name != null
                    && context.events.kind(event) == EventKind.ALLOCATE
                    && context.events.get(Column.BYTES, event) == 0
                    && context.trace.laneOf(event).rank() == failure.rank().number) {
                return new FaultAddress(
                        new Buffer(name, failure.rank().number, Events.ABSENT, 0),
                        0,
                        event,
                        sentence + " Just before, " + name + " was mapped with 0 bytes.",
                        "Map what it points to, as in map(" + name + "[0:n]).");
            }
        }
        return alone(sentence, MAP_NULL);
    }

    /** Adds the ranges near the address that events told of, the latest first. Returns whether host memory is nearest. */
    private static boolean addEarlier(RuleContext context, ReportedFailure failure, long address, List<Seen> seen) {
        Events events = context.events;
        long nearestHost = Long.MAX_VALUE;
        long nearestDevice = Long.MAX_VALUE;
        for (int event = failure.event() - 1; event >= 0; event--) {
            EventKind kind = events.kind(event);
            boolean tellsRange = kind.isCopy() || kind == EventKind.ALLOCATE || kind == EventKind.RELEASE;
            if (!tellsRange || context.trace.laneOf(event).rank() != failure.rank().number) {
                continue;
            }
            long bytes = events.get(Column.BYTES, event);
            long host = events.get(Column.HOST_ADDRESS, event);
            long device = events.get(Column.DEVICE_ADDRESS, event);
            long toHost = distance(address, host, bytes);
            long toDevice = distance(address, device, bytes);
            if (toDevice < nearestDevice || (toHost == 0 && nearestHost > 0)) {
                Buffer buffer = new Buffer(context.trace.nameOf(event), failure.rank().number, host, bytes);
                seen.add(new Seen(buffer, device, event, kind != EventKind.RELEASE));
            }
            nearestHost = Math.min(nearestHost, toHost);
            nearestDevice = Math.min(nearestDevice, toDevice);
        }
        return nearestHost < nearestDevice && nearestHost < 1L << 32;
    }

    private static FaultAddress inside(RuleContext context, Seen range, long address) {
        String where = "The address " + Units.address(address) + " lies " + Units.count(address - range.device())
                + " bytes into the device copy of " + describe(context, range) + ".";
        String fix = range.live()
                ? "The buffer was mapped, so look for a write to read-only data, a misaligned access or a release that overtook the kernel."
                : KEEP_MAPPED;
        return new FaultAddress(range.buffer(), range.device(), range.event(), where, fix);
    }

    private static FaultAddress near(RuleContext context, Seen range, long address) {
        long offset = address - range.device();
        String side = offset < 0
                ? Units.count(-offset) + " bytes before the start"
                : Units.count(offset - range.buffer().bytes()) + " bytes past the end";
        return new FaultAddress(
                range.buffer(),
                range.device(),
                range.event(),
                "The address " + Units.address(address) + " lies " + side + " of " + describe(context, range) + ".",
                CHECK_BOUNDS + " GPUs often report only the page of the access.");
    }

    private static String describe(RuleContext context, Seen range) {
        String size = range.buffer().name() == null || range.buffer().bytes() <= 0
                ? ""
                : " (" + Units.bytes(range.buffer().bytes()) + ")";
        String at = Wording.at(context.trace, range.event());
        String state = at.isEmpty() ? "" : ", mapped" + at;
        return Wording.variable(range.buffer()) + size + (range.live() ? state : ", which was already released" + at);
    }

    private static FaultAddress alone(String sentence, String fix) {
        return new FaultAddress(null, Events.ABSENT, Events.NONE, sentence, fix);
    }

    private static long distance(long address, long start, long bytes) {
        long offset = address - start;
        if (start == Events.ABSENT || bytes <= 0 || offset == Long.MIN_VALUE) {
            return Long.MAX_VALUE;
        }
        return offset < 0 ? -offset : Math.max(0, offset - bytes + 1);
    }
}
