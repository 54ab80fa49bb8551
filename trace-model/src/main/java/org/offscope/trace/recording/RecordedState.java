package org.offscope.trace.recording;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.image.KernelName;
import org.offscope.trace.EmbeddedImage;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.LaneSource;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.memory.MappingReplay;
import org.offscope.trace.recording.RecordedProcess.Block;

/** What the records read so far mean. A debugger asks it about the thread it holds, by the thread's id in the file. */
public final class RecordedState {
    private final TraceBuilder builder;
    private final String fileName;
    private final boolean copyImages;
    private final Definitions definitions = new Definitions();
    private final RecordedRuns runs;
    private final RecordedOutput output;
    private final ItemNames itemNames;
    private final HostLines hostLines;
    private final RecordedCaptures captures;
    private final MappingReplay mappings;
    private @Nullable DebugKind debugKindWritten;

    RecordedState(TraceBuilder builder, String fileName, int rankIfUnknown, boolean copyImages) {
        this.builder = builder;
        this.fileName = fileName;
        this.copyImages = copyImages;
        this.runs = new RecordedRuns(builder, definitions, fileName, rankIfUnknown);
        this.itemNames = new ItemNames(builder);
        this.output = new RecordedOutput(builder);
        this.captures = new RecordedCaptures(builder, copyImages);
        this.hostLines = new HostLines(copyImages);
        this.mappings = MappingReplay.withoutCounts(builder.trace(), _ -> {});
    }

    /** Every kernel that was registered, launched or not. Only those of GCC have a location. */
    public List<TracedKernel> kernels() {
        return definitions.all(TracedKernel.class);
    }

    /** The DebugKind that the runtime was last seen to write to a device. */
    public @Nullable DebugKind debugKindWritten() {
        return debugKindWritten;
    }

    /** The launch that a thread is in, or has just ended. */
    public @Nullable OpenLaunch openLaunch(int threadId) {
        RecordedThread thread = definitions.find(threadId, RecordedThread.class);
        return thread == null || thread.latestLaunch == Events.NONE
                ? null
                : OpenLaunch.of(builder.trace(), thread.latestLaunch);
    }

    /** The mappings of the process of a thread that has an {@link #openLaunch}, by device and address, and then its globals. */
    public List<HostRange> hostRanges(int threadId) {
        OpenLaunch launch = openLaunch(threadId);
        mappings.advanceTo(builder.trace().events().size());
        mappings.closeEndedConstructs();
        return launch == null ? List.of() : HostRange.of(builder.trace(), launch.event(), mappings);
    }

    /** The bytes from a device address to the end of the live allocation that holds it, or 0 if none is known. */
    public long allocatedFrom(int threadId, int device, long deviceAddress) {
        RecordedThread thread = definitions.find(threadId, RecordedThread.class);
        return thread == null ? 0 : thread.process.allocatedFrom(device, deviceAddress);
    }

    /** Returns whether the type is known. */
    boolean read(int type, Fields fields) {
        switch (type) {
            case RecordingProtocol.RECORD_REGION_BEGIN ->
                timed(fields).beginRegion(definitions.get(fields.unsigned(), Site.class), fields);
            case RecordingProtocol.RECORD_REGION_END -> timed(fields).endRegion();
            case RecordingProtocol.RECORD_LAUNCH_BEGIN -> timed(fields).beginLaunch(fields, definitions);
            case RecordingProtocol.RECORD_LAUNCH_END -> timed(fields).endLaunch(fields);
            case RecordingProtocol.RECORD_OPERATION_BEGIN -> timed(fields).beginOperation(fields);
            case RecordingProtocol.RECORD_OPERATION_END -> timed(fields).endOperation(fields);
            case RecordingProtocol.RECORD_FALLBACK -> timed(fields).fallback();
            case RecordingProtocol.RECORD_GRID -> thread(fields).grid(fields);
            case RecordingProtocol.RECORD_DEVICE_TIME -> thread(fields).deviceTime(fields);
            default -> {
                return readRare(type, fields);
            }
        }
        return true;
    }

    private boolean readRare(int type, Fields fields) {
        switch (type) {
            case RecordingProtocol.RECORD_DEBUG_KIND_WRITTEN ->
                debugKindWritten = new DebugKind(timed(fields).debugKindWritten(fields));
            case RecordingProtocol.RECORD_PADDING -> {}
            case RecordingProtocol.RECORD_SAMPLE -> thread(fields).sample(fields);
            case RecordingProtocol.RECORD_DISPATCH -> thread(fields).dispatch(fields, copyImages);
            case RecordingProtocol.RECORD_CAPTURE -> {
                return captures.add(fields, definitions);
            }
            case RecordingProtocol.RECORD_TASK -> thread(fields).task(fields);
            case RecordingProtocol.RECORD_DEVICE -> {
                return readDevice(timed(fields), fields);
            }
            case RecordingProtocol.RECORD_COMMAND -> runs.command(fields);
            case RecordingProtocol.RECORD_PROCESS -> runs.process(fields, output);
            case RecordingProtocol.RECORD_LAYER -> runs.layer(fields);
            case RecordingProtocol.RECORD_DEBUG_KIND_ASKED -> runs.debugKindAsked(fields);
            case RecordingProtocol.RECORD_EXIT -> runs.exit(fields);
            case RecordingProtocol.RECORD_THREAD -> defineThread(fields);
            case RecordingProtocol.RECORD_KERNEL -> defineKernel(fields);
            case RecordingProtocol.RECORD_SITE -> defineSite(fields);
            case RecordingProtocol.RECORD_GLOBAL -> addGlobal(process(fields), fields);
            case RecordingProtocol.RECORD_VARIABLE -> process(fields).addVariable(variable(fields));
            case RecordingProtocol.RECORD_DEBUG_BYTES -> hostLines.addBytes(fields);
            case RecordingProtocol.RECORD_CODE -> hostLines.addCode(fields);
            case RecordingProtocol.RECORD_CRASH -> addCrash(process(fields), fields);
            case RecordingProtocol.RECORD_IMAGE -> addImage(fields);
            case RecordingProtocol.RECORD_OUTPUT -> output.append(fields.unsigned(), fields.bytes(), runs.rank());
            case RecordingProtocol.RECORD_NOTICE -> builder.notice(fileName + ": " + fields.string());
            default -> {
                return false;
            }
        }
        return true;
    }

    private boolean readDevice(RecordedThread thread, Fields fields) {
        fields.narrowToBytes();
        DeviceRecord record = RecordedDevice.decode(fields, copyImages);
        if (record instanceof DeviceRecord.DebugKindSeen(int bits)) {
            debugKindWritten = new DebugKind(bits);
        }
        if (record != null) {
            thread.fromDevice(record);
        }
        return record != null;
    }

    /** The records end here for now. */
    void pause() {
        definitions.all(RecordedThread.class).forEach(RecordedThread::dropUnconfirmedGrid);
    }

    void finish() {
        output.finish();
    }

    private RecordedThread thread(Fields fields) {
        return definitions.thread(fields.unsigned());
    }

    private RecordedThread timed(Fields fields) {
        RecordedThread thread = thread(fields);
        thread.advance(fields.unsigned());
        return thread;
    }

    private void defineThread(Fields fields) {
        long id = fields.unsigned();
        RecordedProcess process = process(fields);
        definitions.put(id, new RecordedThread(builder, output, process, (int) id, fields.unsigned()));
    }

    private void defineKernel(Fields fields) {
        long id = fields.unsigned();
        KernelName name = KernelName.parse(fields.string());
        SourceLocation stated = fields.hasMore() ? Site.location(fields.string()) : null;
        definitions.put(id, new TracedKernel(name, stated != null ? stated : hostLines.of(id)));
    }

    private void defineSite(Fields fields) {
        long id = fields.unsigned();
        definitions.put(id, new Site(fields, hostLines.of(id), definitions, itemNames, builder));
    }

    private void addGlobal(RecordedProcess process, Fields fields) {
        Block variable = variable(fields);
        String name = variable.name() == Events.NONE
                ? null
                : builder.trace().strings().get(variable.name());
        process.addVariable(variable);
        process.globals.put(
                variable.hostAddress(),
                new LaneSource.Global(
                        name, variable.hostAddress(), variable.bytes(), fields.hasMore() && fields.unsigned() != 0));
    }

    private void addCrash(RecordedProcess process, Fields fields) {
        RecordedThread thread = definitions.find(fields.unsigned(), RecordedThread.class);
        int event = thread == null ? Events.NONE : thread.openEvent();
        Fact.Crash.Code code = switch ((int) fields.unsigned()) {
            case RecordingProtocol.CRASH_IN_KERNEL -> Fact.Crash.Code.KERNEL;
            case RecordingProtocol.CRASH_IN_HOST_CODE -> Fact.Crash.Code.HOST;
            // GCC has no device whose kernels use the host's threads.
            default -> process.usesGcc && event == Events.NONE ? Fact.Crash.Code.HOST : Fact.Crash.Code.UNKNOWN;
        };
        builder.fact(new Fact.Crash(process.rank, event, code));
    }

    private RecordedProcess process(Fields fields) {
        return definitions.get(fields.unsigned(), RecordedProcess.class);
    }

    private Block variable(Fields fields) {
        String symbol = fields.string();
        int name = symbol.isEmpty() ? Events.NONE : builder.string(VariableNames.ofSymbol(symbol));
        return new Block(name, fields.unsigned(), fields.unsigned());
    }

    private void addImage(Fields fields) {
        String owner = fields.string();
        MemorySegment bytes = fields.bytes();
        // The ranks of a job all register the same images.
        for (EmbeddedImage known : builder.trace().images()) {
            if (known.bytes().byteSize() == bytes.byteSize() && known.bytes().mismatch(bytes) == -1) {
                return;
            }
        }
        builder.addImage(new EmbeddedImage(owner, RecordedDevice.kept(bytes, copyImages)));
    }
}
