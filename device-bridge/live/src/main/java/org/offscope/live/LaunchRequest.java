package org.offscope.live;

import static org.offscope.live.ControlProtocol.CONTENTS_VARIABLE;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.live.virtual.DeviceChoice;

/**
 * How to start a program under the agent.
 *
 * @param environment added to Offscope's own
 * @param debugKind null leaves {@code LIBOMPTARGET_DEVICE_RTL_DEBUG} as the environment has it
 * @param recording where to record, with {@code %r} for the rank and {@code %p} for the pid; null for a private
 *     temporary file that disappears with the session
 * @param sharesStreams whether the program reads Offscope's standard input, has its output passed on to Offscope's, and
 *     inherits what a job launcher left open; otherwise it reads nothing and its output is only recorded
 */
public record LaunchRequest(
        List<String> command,
        Path directory,
        Map<String, String> environment,
        @Nullable DebugKind debugKind,
        @Nullable Path recording,
        boolean holdBeforeLoad,
        List<Breakpoint> breakpoints,
        boolean sharesStreams,
        DeviceChoice device) {

    private static final String SANITIZE_VARIABLE = "OFFSCOPE_SANITIZE";

    public LaunchRequest {
        if (command.isEmpty()) {
            throw new IllegalArgumentException("a launch needs a program");
        }
        command = List.copyOf(command);
        environment = Map.copyOf(environment);
        breakpoints = List.copyOf(breakpoints);
    }

    /** In the current folder, held before image load, recorded privately, with streams of its own. */
    public static LaunchRequest of(List<String> command) {
        return new LaunchRequest(
                command,
                Path.of("").toAbsolutePath(),
                Map.of(),
                null,
                null,
                true,
                List.of(),
                false,
                DeviceChoice.NATIVE);
    }

    /** On another device. */
    public LaunchRequest withDevice(DeviceChoice value) {
        return new LaunchRequest(
                command,
                directory,
                environment,
                debugKind,
                recording,
                holdBeforeLoad,
                breakpoints,
                sharesStreams,
                value);
    }

    /** In another working folder. */
    public LaunchRequest withDirectory(Path value) {
        return new LaunchRequest(
                command, value, environment, debugKind, recording, holdBeforeLoad, breakpoints, sharesStreams, device);
    }

    /** With these variables in place of those added so far. */
    public LaunchRequest withEnvironment(Map<String, String> value) {
        return new LaunchRequest(
                command, directory, value, debugKind, recording, holdBeforeLoad, breakpoints, sharesStreams, device);
    }

    /** Whether the agent compares buffers, for the findings that need proof. It is kept in the environment. */
    public boolean comparesContents() {
        return "1".equals(environment.get(CONTENTS_VARIABLE));
    }

    /** See {@link #comparesContents}. */
    public LaunchRequest withContents(boolean value) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.compute(CONTENTS_VARIABLE, (_, _) -> value ? "1" : null);
        return withEnvironment(changed);
    }

    /** Whether the virtual device checks every access. It is kept in the environment. */
    public boolean sanitizes() {
        return "1".equals(environment.get(SANITIZE_VARIABLE));
    }

    /** See {@link #sanitizes}. It brings the virtual device and the comparison of contents with it. */
    public LaunchRequest withSanitizer(boolean value) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.compute(SANITIZE_VARIABLE, (_, _) -> value ? "1" : null);
        LaunchRequest plain = withEnvironment(changed);
        return value
                ? plain.withContents(true)
                        .withDevice(device instanceof DeviceChoice.Virtual ? device : DeviceChoice.VIRTUAL)
                : plain;
    }

    /** With a DebugKind, or with null, the environment's. */
    public LaunchRequest withDebugKind(@Nullable DebugKind value) {
        return new LaunchRequest(
                command, directory, environment, value, recording, holdBeforeLoad, breakpoints, sharesStreams, device);
    }

    /** Recorded in a file, or with null, privately. */
    public LaunchRequest withRecording(@Nullable Path value) {
        return new LaunchRequest(
                command, directory, environment, debugKind, value, holdBeforeLoad, breakpoints, sharesStreams, device);
    }

    /** Held or not before the first image is loaded. */
    public LaunchRequest withHoldBeforeLoad(boolean value) {
        return new LaunchRequest(
                command, directory, environment, debugKind, recording, value, breakpoints, sharesStreams, device);
    }

    /** With these breakpoints from the start. */
    public LaunchRequest withBreakpoints(List<Breakpoint> value) {
        return new LaunchRequest(
                command, directory, environment, debugKind, recording, holdBeforeLoad, value, sharesStreams, device);
    }

    /** With Offscope's own streams or without. */
    public LaunchRequest withSharedStreams(boolean value) {
        return new LaunchRequest(
                command, directory, environment, debugKind, recording, holdBeforeLoad, breakpoints, value, device);
    }
}
