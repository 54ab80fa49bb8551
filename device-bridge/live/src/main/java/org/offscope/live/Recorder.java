package org.offscope.live;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.offscope.live.ControlProtocol.Control;
import org.offscope.live.virtual.VirtualDevice;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.recording.DeviceRecord;
import org.offscope.trace.recording.RecordingReader;

/** Records a program to its end. It reads nothing of the recording, so it takes no time or memory from the program. */
public final class Recorder {
    /**
     * How a run went.
     *
     * @param status 128 plus the signal if the program was killed; empty if its relay was killed first
     * @param notices sentences that the user should see
     */
    public record Result(OptionalInt status, List<String> notices) {}

    private Recorder() {}

    /** Starts the program and waits for its end. Holds and breakpoints of the request do not apply. */
    public static Result run(LaunchRequest request) throws IOException {
        return run(request, false, null);
    }

    /**
     * As {@link #run}, for a process that stands in for the program. From now until it exits, a job's signals such as
     * SIGTERM do not end this process, and go to the program.
     */
    public static Result runInForeground(LaunchRequest request) throws IOException {
        return run(request, true, null);
    }

    /** As {@link #run} or {@link #runInForeground}, and then gives the trace to {@code reader}. */
    public static Result runAndRead(LaunchRequest request, boolean foreground, Consumer<Trace> reader)
            throws IOException {
        return run(request, foreground, reader);
    }

    private static Result run(LaunchRequest request, boolean foreground, @Nullable Consumer<Trace> reader)
            throws IOException {
        try (VirtualDevice device = VirtualDevice.openFor(request);
                AgentLink target =
                        Launcher.start(device == null ? request : device.request(), Launcher.Use.RECORD, foreground)) {
            RecordingFollower follower = device == null && reader == null
                    ? null
                    : new RecordingFollower(
                            target.recording(), request.command().getFirst());
            if (device != null && follower != null) {
                device.debugger().release();
                device.serve(follower::current);
            }
            awaitEnd(target);
            if (reader != null && follower != null) {
                follower.finish();
                reader.accept(follower.trace());
            }
            List<String> notices = new ArrayList<>(noticesAtEnd(target.control()));
            if (target.control().isSet(Control.SILENT)) {
                notices.add(RecordingReader.SILENT_LAYER);
            }
            if (device != null) {
                notices.add(DeviceRecord.SIMULATED);
                notices.addAll(device.messages());
            }
            return new Result(target.exitStatus(), notices);
        }
    }

    /** Runs any command to its end with the virtual device as its GPU, and records nothing. See {@link #runInForeground} for {@code foreground}. */
    public static Result runUnrecorded(LaunchRequest request, boolean foreground) throws IOException {
        try (VirtualDevice device = VirtualDevice.openAsGpu(request);
                AgentLink target = Launcher.start(device.request(), Launcher.Use.RUN, foreground)) {
            device.debugger().release();
            device.serve(new TraceBuilder()::trace);
            awaitEnd(target);
            List<String> notices = new ArrayList<>(device.messages());
            if (device.wasUsed()) {
                notices.add(
                        "Simulated: the kernels ran on Offscope's virtual device, which interprets their code on the CPU.");
            }
            return new Result(target.exitStatus(), notices);
        }
    }

    private static void awaitEnd(AgentLink target) {
        while (!target.hasEnded()) {
            LockSupport.parkNanos(10_000_000);
        }
    }

    /** What only the relay knows, so that no recording tells it. */
    static List<String> noticesAtEnd(ControlBlock control) {
        if (control.isSet(Control.KEPT_OLD_RECORDING)) {
            return List.of("the program failed before it offloaded anything, so " + control.getText(Control.RECORDING)
                    + " was left as it was.");
        }
        if (!control.isSet(Control.OFFLOADED)) {
            return List.of("the program never called an offload runtime; check that it was built with offload targets"
                    + " (clang -fopenmp-targets=..., gcc -foffload=...) and links its runtime dynamically.");
        }
        return List.of();
    }
}
