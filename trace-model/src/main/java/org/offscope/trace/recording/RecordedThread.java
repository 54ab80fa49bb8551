package org.offscope.trace.recording;

import static org.offscope.trace.recording.RecordingProtocol.COMPLETION_DONE;
import static org.offscope.trace.recording.RecordingProtocol.COMPLETION_TIMED;
import static org.offscope.trace.recording.RecordingProtocol.LAUNCH_OUTPUT_IN_STEP;
import static org.offscope.trace.recording.RecordingProtocol.LAUNCH_PRESUMED;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Dispatch;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Lane;
import org.offscope.trace.Sample;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.recording.Fields.DamagedRecord;
import org.offscope.trace.recording.OpenLaunch.Convention;
import org.offscope.trace.recording.RecordedProcess.Block;

/** Turns the records of one thread into events. Each method reads one record from after its time. */
final class RecordedThread {
    private static final int PACKET_BYTES = 64;
    private static final int LARGEST_KERNARG = 1 << 20;

    final RecordedProcess process;

    private final TraceBuilder builder;
    private final RecordedOutput output;
    private final int id;
    private final int number;
    private final QueuedWork queued;

    private long nanos;
    private int laneDevice = Integer.MIN_VALUE;
    private int lane;
    private boolean laneUsesGcc;
    private @Nullable RecordedRegion region;
    private int launch = Events.NONE;
    private long launchNanos;

    /** Whether the launch has the grid of the one that it repeats, and no record has told its own yet. */
    private boolean isGridUnconfirmed;

    /** The latest launch, until its region ends. */
    int latestLaunch = Events.NONE;

    private int operation = Events.NONE;
    private int operationDevice;
    private long operationNanos;
    private @Nullable Block allocating;

    /** The task whose construct comes next. */
    private Fact.@Nullable Deferred task;

    RecordedThread(TraceBuilder builder, RecordedOutput output, RecordedProcess process, int id, long nanos) {
        this.builder = builder;
        this.output = output;
        this.process = process;
        this.id = id;
        this.number = builder.newThread(process.rank);
        this.queued = new QueuedWork(builder);
        this.nanos = nanos;
    }

    void advance(long elapsedNanos) {
        nanos += elapsedNanos;
    }

    void beginRegion(Site site, Fields fields) {
        RecordedRegion entered = new RecordedRegion(site, region, fields);
        process.usesGcc |= site.convention == Convention.TABLE;
        entered.event = repeat(entered.twin, entered.device);
        if (entered.event == Events.NONE) {
            entered.event = add(EventKind.REGION, entered.device);
            builder.set(Column.CONVENTION, entered.event, site.convention.ordinal());
            builder.set(Column.DETAIL, entered.event, site.construct.ordinal());
            setPlace(entered.event, site);
        }
        entered.startNanos = nanos;
        region = entered;
        if (task != null) {
            builder.fact(new Fact.Deferred(task.reachedAt(), task.thread(), entered.event));
            task = null;
        } else if (site.isNowait && site.convention == Convention.TABLE) {
            builder.fact(new Fact.Deferred(entered.event, Lane.UNKNOWN, entered.event));
        }
        for (int i = 0; i < entered.itemCount(); i++) {
            if (entered.twin != Events.NONE && repeat(entered.twin + 1 + i, entered.device) != Events.NONE) {
                continue;
            }
            int item = add(EventKind.MAP_ITEM, entered.device);
            setId(Column.NAME, item, itemName(entered, i));
            builder.set(Column.HOST_ADDRESS, item, entered.address(i));
            builder.set(Column.BYTES, item, entered.bytes(i));
            builder.set(Column.DETAIL, item, site.types[i]);
            setNonZero(Column.BASE_OFFSET, item, entered.baseOffset(i));
        }
    }

    private int itemName(RecordedRegion in, int item) {
        return in.site.convention == Convention.TABLE && in.pointsToMemory(item)
                ? process.variableAt(in.address(item), Math.max(in.bytes(item), 1))
                : in.site.names[item];
    }

    void endRegion() {
        RecordedRegion left = openRegion();
        end(left.event, left.startNanos);
        queued.regionEnded(left.event);
        region = left.outer;
        latestLaunch = Events.NONE;
        builder.set(Column.ENDED, left.event, builder.size() - left.event);
    }

    void beginLaunch(Fields fields, Definitions definitions) {
        dropUnconfirmedGrid();
        long flags = fields.unsigned();
        long deferredKernel = fields.unsigned();
        if (deferredKernel != 0) {
            TracedKernel kernel = definitions.get(deferredKernel, TracedKernel.class);
            launch = add(EventKind.LAUNCH, (int) fields.signed());
            builder.set(Column.KERNEL, launch, builder.kernel(kernel));
            if (kernel.location() != null) {
                builder.set(Column.LOCATION, launch, builder.location(kernel.location()));
            }
        } else {
            RecordedRegion in = openRegion();
            launch = process.virtualDevice == null ? repeat(in.twinLaunch, in.device) : Events.NONE;
            isGridUnconfirmed = launch != Events.NONE;
            if (launch == Events.NONE) {
                launch = add(EventKind.LAUNCH, in.device);
                setPlace(launch, in.site);
                setCount(Column.REQUESTED_BLOCKS, launch, in.teams);
                setCount(Column.REQUESTED_THREADS, launch, in.threads);
            }
            in.launch = launch;
            in.launchPresumed = (flags & LAUNCH_PRESUMED) != 0;
        }
        latestLaunch = launch;
        launchNanos = nanos;
        output.launchBegan(launch, (flags & LAUNCH_OUTPUT_IN_STEP) != 0);
    }

    void grid(Fields fields) {
        long blocks = fields.unsigned();
        long threads = fields.unsigned();
        long modeFlags = fields.signed();
        if (launch != Events.NONE) {
            builder.set(Column.BLOCKS, launch, blocks);
            builder.set(Column.THREADS, launch, threads);
            builder.set(Column.DETAIL, launch, modeFlags < 0 ? Events.ABSENT : modeFlags);
            isGridUnconfirmed = false;
        }
    }

    void dropUnconfirmedGrid() {
        if (isGridUnconfirmed) {
            isGridUnconfirmed = false;
            builder.set(Column.BLOCKS, launch, Events.ABSENT);
            builder.set(Column.THREADS, launch, Events.ABSENT);
            builder.set(Column.DETAIL, launch, Events.ABSENT);
        }
    }

    void dispatch(Fields fields, boolean copy) {
        MemorySegment packet = RecordedDevice.kept(fields.bytes(), copy);
        long bytes = fields.unsigned();
        if (packet.byteSize() != PACKET_BYTES || bytes < 0 || bytes > LARGEST_KERNARG || launch == Events.NONE) {
            throw new DamagedRecord();
        }
        builder.addDispatch(launch, new Dispatch(packet, (int) bytes, RecordedDevice.kept(fields.bytes(), copy), 0));
    }

    void task(Fields fields) {
        long step = fields.unsigned();
        long taskNumber = fields.unsigned();
        Fact.Deferred now = new Fact.Deferred(
                builder.size(), step == RecordingProtocol.TASK_CREATED ? Lane.UNKNOWN : number, Events.NONE);
        switch ((int) step) {
            case RecordingProtocol.TASK_CREATED, RecordingProtocol.TASK_CREATED_SERIAL ->
                process.tasks.put(taskNumber, now);
            case RecordingProtocol.TASK_RUNS -> task = process.tasks.remove(taskNumber);
            case RecordingProtocol.TASK_WAITS, RecordingProtocol.TASK_EXITS ->
                builder.fact(
                        new Fact.TaskWait(process.addressSpace, builder.size(), step == RecordingProtocol.TASK_EXITS));
            default -> {} // A step of a later release.
        }
    }

    void sample(Fields fields) {
        Sample.Kind kind = sampleKind(fields.unsigned());
        long index = fields.signed();
        if (index >= 0 && index >= openRegion().itemCount()) {
            throw new DamagedRecord();
        }
        // A region's items are the events that follow it.
        int item = index < 0 ? Events.NONE : openRegion().event + 1 + (int) index;
        if (kind != null) {
            builder.tell(Aspect.CONTENTS);
            builder.addSample(new Sample(
                    kind,
                    item,
                    process.rank,
                    fields.unsigned(),
                    fields.unsigned(),
                    fields.unsigned(),
                    fields.unsigned()));
        }
    }

    private static Sample.@Nullable Kind sampleKind(long code) {
        return switch ((int) code) {
            case RecordingProtocol.SAMPLE_SENT -> Sample.Kind.SENT;
            case RecordingProtocol.SAMPLE_SENT_CHANGED -> Sample.Kind.SENT_CHANGED;
            case RecordingProtocol.SAMPLE_SENT_UNCHANGED -> Sample.Kind.SENT_UNCHANGED;
            case RecordingProtocol.SAMPLE_RECEIVED -> Sample.Kind.RECEIVED;
            case RecordingProtocol.SAMPLE_RECEIVED_UNCHANGED -> Sample.Kind.RECEIVED_UNCHANGED;
            case RecordingProtocol.SAMPLE_STALE -> Sample.Kind.STALE;
            case RecordingProtocol.SAMPLE_LOST -> Sample.Kind.LOST;
            case RecordingProtocol.SAMPLE_OVERRUN -> Sample.Kind.OVERRUN;
            default -> null; // A sample of a later release.
        };
    }

    void fromDevice(DeviceRecord record) {
        if (process.virtualDevice == null) {
            throw new DamagedRecord();
        }
        int where = launch != Events.NONE ? (int) builder.get(Column.LANE, launch) : laneOn(Lane.UNKNOWN);
        process.virtualDevice.add(record, where, launch);
    }

    void endLaunch(Fields fields) {
        if (launch == Events.NONE) {
            throw new DamagedRecord();
        }
        dropUnconfirmedGrid();
        endWork(launch, launchNanos, fields);
        output.launchEnded(launch);
        launch = Events.NONE;
    }

    void fallback() {
        RecordedRegion in = openRegion();
        if (in.launchPresumed) {
            builder.set(Column.KIND, in.launch, EventKind.FALLBACK.ordinal());
        } else {
            setPlace(add(EventKind.FALLBACK, in.device), in.site);
        }
    }

    void beginOperation(Fields fields) {
        long code = fields.unsigned();
        int device = (int) fields.signed();
        long host = fields.unsigned();
        long deviceAddress = fields.unsigned();
        long bytes = fields.unsigned();
        EventKind kind = operationKind(code);
        operation = kind == null ? Events.NONE : add(kind, device);
        operationDevice = device;
        operationNanos = nanos;
        allocating = null;
        if (kind == EventKind.RELEASE) {
            long start = process.startOfAllocation(device, deviceAddress);
            builder.set(Column.DEVICE_ADDRESS, operation, start);
            Block released = process.allocationsOn(device).remove(start);
            if (released != null) {
                describe(released.name(), released.hostAddress(), released.bytes());
            }
        } else if (kind == EventKind.ALLOCATE) {
            int name = host == 0 ? Events.NONE : allocatedName(host, bytes);
            int padding = region == null ? 0 : region.paddingOf(host, bytes);
            allocating = new Block(name, host, bytes - padding, padding);
            describe(name, host, bytes - padding);
        } else if (kind != null) {
            describe(host == 0 ? Events.NONE : copiedName(device, deviceAddress, host, bytes), host, bytes);
            setNonZero(Column.DEVICE_ADDRESS, operation, deviceAddress);
        }
    }

    private static @Nullable EventKind operationKind(long code) {
        return switch ((int) code) {
            case RecordingProtocol.OPERATION_ALLOCATE -> EventKind.ALLOCATE;
            case RecordingProtocol.OPERATION_TO_DEVICE -> EventKind.COPY_TO_DEVICE;
            case RecordingProtocol.OPERATION_FROM_DEVICE -> EventKind.COPY_FROM_DEVICE;
            case RecordingProtocol.OPERATION_RELEASE -> EventKind.RELEASE;
            case RecordingProtocol.OPERATION_ON_DEVICE -> EventKind.COPY_ON_DEVICE;
            case RecordingProtocol.OPERATION_LOAD_IMAGE -> EventKind.IMAGE_LOAD;
            default -> null; // An operation of a later release.
        };
    }

    private int allocatedName(long host, long bytes) {
        if (region == null) {
            return Events.NONE;
        }
        return region.site.convention == Convention.TABLE
                ? process.variableAt(host, bytes)
                : region.nameStartingAt(host);
    }

    private int copiedName(int device, long deviceAddress, long host, long bytes) {
        int name = region == null ? Events.NONE : region.nameOf(host, bytes);
        return name != Events.NONE ? name : process.nameOfCopy(device, deviceAddress, host, bytes);
    }

    private void describe(int name, long host, long bytes) {
        setId(Column.NAME, operation, name);
        setNonZero(Column.HOST_ADDRESS, operation, host);
        builder.set(Column.BYTES, operation, bytes);
    }

    void endOperation(Fields fields) {
        long allocated = fields.unsigned();
        if (operation == Events.NONE) {
            return;
        }
        endWork(operation, operationNanos, fields);
        if (allocating != null && allocated != 0) {
            builder.set(Column.DEVICE_ADDRESS, operation, allocated + allocating.padding());
            process.allocationsOn(operationDevice).put(allocated + allocating.padding(), allocating);
        }
        operation = Events.NONE;
    }

    /** Returns the value. */
    int debugKindWritten(Fields fields) {
        int device = (int) fields.signed();
        long value = fields.unsigned();
        builder.set(Column.DETAIL, add(EventKind.DEBUG_KIND, device), value);
        return (int) value;
    }

    /** The innermost launch, operation or region that has not ended, or {@link Events#NONE}. */
    int openEvent() {
        if (launch != Events.NONE || operation != Events.NONE) {
            return Math.max(launch, operation);
        }
        return region == null ? Events.NONE : region.event;
    }

    private RecordedRegion openRegion() {
        if (region == null) {
            throw new DamagedRecord();
        }
        return region;
    }

    private int laneOn(int device) {
        if (device != laneDevice || laneUsesGcc != process.usesGcc) {
            laneDevice = device;
            laneUsesGcc = process.usesGcc;
            lane = builder.lane(new Lane(process.rank, Math.max(device, Lane.UNKNOWN), number));
            builder.describeLane(lane, process.source(id));
        }
        return lane;
    }

    private int add(EventKind kind, int device) {
        int event = builder.add(kind, laneOn(device));
        if (process.virtualDevice == null) {
            builder.set(Column.START_NANOS, event, nanos);
        }
        if (region != null) {
            builder.set(Column.PARENT, event, region.event);
        }
        return event;
    }

    /** As {@link #add}, with the values of an earlier event; {@link Events#NONE} unless that is a recent one. */
    private int repeat(int earlier, int device) {
        int event = builder.repeat(earlier, laneOn(device), region == null ? Events.NONE : region.event, Events.ABSENT);
        if (event != Events.NONE && process.virtualDevice == null) {
            builder.set(Column.START_NANOS, event, nanos);
        }
        return event;
    }

    void deviceTime(Fields fields) {
        queued.timeNext(fields.signed());
    }

    /** Reads the last field of a launch's or an operation's end. */
    private void endWork(int event, long startNanos, Fields fields) {
        long completion = fields.hasMore() ? fields.unsigned() : COMPLETION_DONE;
        if (completion == COMPLETION_DONE || process.virtualDevice != null) {
            end(event, startNanos);
        } else {
            queued.add(event, completion == COMPLETION_TIMED);
        }
    }

    private void end(int event, long startNanos) {
        if (process.virtualDevice == null) {
            builder.set(Column.DURATION_NANOS, event, nanos - startNanos);
        } else {
            builder.set(Column.ENDED, event, 1);
        }
    }

    private void setPlace(int event, Site site) {
        setId(Column.KERNEL, event, site.kernel);
        setId(Column.LOCATION, event, site.location);
    }

    private void setId(Column column, int event, int id) {
        if (id != Events.NONE) {
            builder.set(column, event, id);
        }
    }

    private void setCount(Column column, int event, long valueOrNegative) {
        if (valueOrNegative >= 0) {
            builder.set(column, event, valueOrNegative);
        }
    }

    private void setNonZero(Column column, int event, long value) {
        if (value != 0) {
            builder.set(column, event, value);
        }
    }
}
