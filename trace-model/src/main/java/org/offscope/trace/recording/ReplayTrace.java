package org.offscope.trace.recording;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalInt;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.Run;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.TracedKernel;

/** The trace of some launches of a recording as they run again. It is for one thread at a time. */
public final class ReplayTrace {
    private final Trace original;
    private final TraceBuilder builder = new TraceBuilder();
    private final RecordedOutput output = new RecordedOutput(builder);
    private final RecordedDevice device = new RecordedDevice(builder, output);
    private final int lane = builder.lane(new Lane(Lane.UNKNOWN, Lane.UNKNOWN, Lane.UNKNOWN));
    private int launch = Events.NONE;
    private boolean changed;

    public ReplayTrace(Trace original) {
        this.original = original;
        builder.markSimulated(DeviceRecord.SIMULATED);
        builder.notice("A replay: each launch ran again from the memory that was saved for it, without the program.");
        builder.tell(Aspect.LAUNCHES);
        original.images().forEach(builder::addImage);
        // A replay has no exit status, and a DebugKind of its own, which its events tell.
        original.runs()
                .forEach(run -> builder.addRun(
                        new Run(run.command(), run.directory(), run.pid(), run.rank(), null, OptionalInt.empty())));
    }

    /** It grows as launches are replayed. */
    public Trace trace() {
        return builder.trace();
    }

    /** Begins the repetition of one of the original's launch events. */
    public void beginLaunch(int event) {
        changed = true;
        launch = builder.add(EventKind.LAUNCH, lane);
        TracedKernel kernel = original.kernelOf(event);
        if (kernel != null) {
            builder.set(Column.KERNEL, launch, builder.kernel(kernel));
        }
        SourceLocation location = original.locationOf(event);
        if (location != null) {
            builder.set(Column.LOCATION, launch, builder.location(location));
        }
        for (Column column : List.of(Column.DETAIL, Column.BLOCKS, Column.THREADS, Column.REQUESTED_BLOCKS)) {
            long value = original.events().get(column, event);
            if (value != Events.ABSENT) {
                builder.set(column, launch, value);
            }
        }
        original.dispatchOf(event).ifPresent(dispatch -> builder.addDispatch(launch, dispatch));
        output.launchBegan(launch, true);
    }

    /** Ends the launch that was begun last. */
    public void endLaunch() {
        changed = true;
        builder.set(Column.ENDED, launch, 1);
        output.launchEnded(launch);
        launch = Events.NONE;
    }

    /** Adds what the device printed. */
    public void print(byte[] bytes) {
        changed = true;
        output.append(1, MemorySegment.ofArray(bytes), Lane.UNKNOWN);
    }

    /** Adds what the device reported, to the open launch if there is one. */
    public void add(DeviceRecord record) {
        changed = true;
        device.add(record, lane, launch);
    }

    /** Makes what was added visible. With nothing new, as while a kernel is stopped, readers hear nothing. */
    public void publish() {
        if (changed) {
            changed = false;
            builder.publish();
        }
    }

    /** Adds a last line that has no line end, and publishes. */
    public void finish() {
        output.finish();
        builder.publish();
    }
}
