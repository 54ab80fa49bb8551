package org.offscope.trace.recording;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Dispatch;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Failure;
import org.offscope.trace.SavedLaunchBytes;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.Violation;

/** Adds the records of one process's virtual device to a trace. */
final class RecordedDevice {
    private final TraceBuilder builder;
    private final RecordedOutput output;
    private final Map<Long, MemorySegment> images = new HashMap<>();

    private final Map<Long, SavedLaunchBytes> latestFrames = new HashMap<>();

    RecordedDevice(TraceBuilder builder, RecordedOutput output) {
        this.output = output;
        this.builder = builder;
    }

    /** Null for a record of a later release. */
    static @Nullable DeviceRecord decode(Fields fields, boolean copy) {
        return switch ((int) fields.unsigned()) {
            case 1 -> new DeviceRecord.Notice(fields.string());
            case 2 -> new DeviceRecord.Grid(fields.unsigned(), fields.unsigned());
            case 3 -> new DeviceRecord.DebugKindSeen((int) fields.unsigned());
            case 4 -> new DeviceRecord.Note(fields.string());
            case 5 ->
                new DeviceRecord.Call(
                        (int) fields.unsigned(), fields.string(), fields.string(), (int) fields.unsigned());
            case 6 -> new DeviceRecord.Fault(fields.string(), fields.string(), (int) fields.unsigned());
            case 7 -> new DeviceRecord.Image(fields.unsigned(), kept(fields.bytes(), copy));
            case 8 -> new DeviceRecord.Saved(fields.unsigned(), kept(fields.bytes(), copy));
            case 9 -> new DeviceRecord.Failed(FailureRecords.read(fields));
            case 10 -> new DeviceRecord.Hazard(FailureRecords.read(fields));
            case 11 -> new DeviceRecord.Frame(fields.unsigned(), fields.unsigned() != 0, kept(fields.bytes(), copy));
            case 12 ->
                new DeviceRecord.Wrote(
                        new Fact.Written(Stream.generate(() -> new Failure.Range(fields.unsigned(), fields.unsigned()))
                                .limit(fields.count())
                                .toList()));
            case 13 -> new DeviceRecord.Sanitized();
            case 14 -> ViolationRecords.read(fields);
            case 15 -> new DeviceRecord.SuppliedHostcall(fields.unsigned());
            case 16 ->
                new DeviceRecord.CalledHost(new Fact.Hostcall(
                        fields.unsigned(),
                        (int) fields.unsigned(),
                        (int) fields.unsigned(),
                        fields.unsigned(),
                        Stream.generate(fields::unsigned).limit(8).toList()));
            default -> null;
        };
    }

    /** The bytes, or with {@code copy}, a copy that outlives the mapping of a growing file. */
    static MemorySegment kept(MemorySegment bytes, boolean copy) {
        return copy ? Arena.ofAuto().allocate(bytes.byteSize()).copyFrom(bytes) : bytes;
    }

    /** {@code launch} is {@link Events#NONE} outside launches, and in the constructors that a runtime runs itself. */
    void add(DeviceRecord record, int lane, int launch) {
        switch (FailureRecords.migrate(record)) {
            case DeviceRecord.Notice(String sentence) -> builder.notice(sentence);
            case DeviceRecord.Image(long number, MemorySegment bytes) -> images.put(number, bytes);
            case DeviceRecord.DebugKindSeen(int bits) ->
                builder.set(Column.DETAIL, event(EventKind.DEBUG_KIND, lane, launch), Integer.toUnsignedLong(bits));
            case DeviceRecord.Note(String sentence) -> describe(event(EventKind.NOTE, lane, launch), sentence, "", 0);
            case DeviceRecord.Fault old -> throw new IllegalStateException("not migrated: " + old);
            case DeviceRecord.Failed(Failure failure) ->
                output.deviceFailed(failed(EventKind.ERROR, lane, launch, failure));
            case DeviceRecord.Hazard(Failure failure) -> failed(EventKind.NOTE, lane, launch, failure);
            case DeviceRecord.SuppliedHostcall(long address) ->
                builder.trace()
                        .dispatchOf(launch)
                        .ifPresent(given -> builder.addDispatch(
                                launch, new Dispatch(given.packet(), given.kernargBytes(), given.written(), address)));
            case DeviceRecord.CalledHost(Fact.Hostcall call) -> {
                int packet = inKernel(EventKind.HOSTCALL, lane, launch);
                describe(packet, call.describe(), "", 0);
                builder.set(Column.FACT, packet, builder.fact(call));
            }
            case DeviceRecord.Sanitized() -> builder.tell(Aspect.ACCESSES);
            case DeviceRecord.Violated(Violation violation) -> {
                int note = inKernel(EventKind.NOTE, lane, launch);
                SourceLocation place =
                        Objects.requireNonNullElse(violation.access().place(), new SourceLocation("", 0, 0));
                describe(note, violation.describe(), place.file(), place.line());
                builder.set(Column.FACT, note, builder.fact(violation));
            }
            case DeviceRecord.Call(int depth, String function, String file, int line) -> {
                int call = event(EventKind.CALL, lane, launch);
                describe(call, function, file, line);
                builder.set(Column.DETAIL, call, depth);
                builder.tell(Aspect.CALLS);
            }
            case DeviceRecord.Grid(long blocks, long threads) -> {
                if (launch != Events.NONE) {
                    builder.set(Column.BLOCKS, launch, blocks);
                    builder.set(Column.THREADS, launch, threads);
                }
            }
            case DeviceRecord.Wrote(Fact.Written written) -> {
                if (launch != Events.NONE) {
                    builder.set(Column.FACT, launch, builder.fact(written));
                }
            }
            case DeviceRecord.Frame(long number, boolean endsLaunch, MemorySegment bytes) -> {
                SavedLaunchBytes saved = new SavedLaunchBytes(
                        images.getOrDefault(number, MemorySegment.NULL), bytes, latestFrames.get(number));
                latestFrames.put(number, saved);
                if (endsLaunch && launch != Events.NONE) {
                    builder.saveLaunch(launch, saved);
                }
            }
            case DeviceRecord.Saved(long number, MemorySegment state) -> {
                MemorySegment image = images.get(number);
                if (launch != Events.NONE && image != null) {
                    builder.saveLaunch(launch, new SavedLaunchBytes(image, state));
                }
            }
        }
    }

    private int failed(EventKind kind, int lane, int launch, Failure failure) {
        int event = inKernel(kind, lane, launch);
        builder.describe(event, failure);
        return event;
    }

    private int inKernel(EventKind kind, int lane, int launch) {
        int event = event(kind, lane, launch);
        if (launch != Events.NONE) {
            builder.set(Column.KERNEL, event, builder.get(Column.KERNEL, launch));
        }
        return event;
    }

    private int event(EventKind kind, int lane, int launch) {
        int event = builder.add(kind, lane);
        if (launch != Events.NONE) {
            builder.set(Column.PARENT, event, launch);
        }
        return event;
    }

    private void describe(int event, String name, String file, int line) {
        builder.set(Column.NAME, event, builder.string(name));
        if (line > 0) {
            builder.set(Column.LOCATION, event, builder.location(new SourceLocation(file, line, 0)));
        }
    }
}
