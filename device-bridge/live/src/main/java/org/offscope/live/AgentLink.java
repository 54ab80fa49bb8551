package org.offscope.live;

import static org.offscope.live.ControlProtocol.CONTROL_LABEL;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.offscope.live.ControlProtocol.Control;
import org.offscope.trace.recording.RecordingFile;

/** A program under the agent: its control block and its recording. */
record AgentLink(ControlBlock control, RecordingFile recording) implements Closeable {
    /** Joins a process that has the agent in it, as its debugger. */
    static AgentLink attach(long pid) throws IOException {
        Path path = findControl(pid);
        if (path == null) {
            throw new DebuggerException("process " + pid + " is not under Offscope's agent, or has not offloaded yet.");
        }
        ControlBlock control = ControlBlock.open(path);
        try {
            if (!control.takeControl()) {
                throw new DebuggerException("process " + pid + " already has a debugger; detach that one first.");
            }
            return new AgentLink(control, RecordingFile.open(Path.of(control.getText(Control.RECORDING_HANDLE))));
        } catch (IOException e) {
            control.close();
            throw e;
        }
    }

    static @Nullable Path findControl(long pid) throws IOException {
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/" + pid + "/fd"))) {
            for (Path descriptor : descriptors) {
                if (isControl(descriptor)) {
                    return descriptor;
                }
            }
            return null;
        } catch (NoSuchFileException e) {
            throw new DebuggerException("there is no process " + pid + "; check the number.", e);
        } catch (AccessDeniedException e) {
            throw new DebuggerException("process " + pid + " belongs to another user; attach as that user.", e);
        }
    }

    private static boolean isControl(Path descriptor) throws IOException {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("/memfd:" + CONTROL_LABEL)
                    && ControlBlock.isReady(descriptor);
        } catch (NoSuchFileException _) {
            return false; // Closed since it was listed.
        }
    }

    /** Unlike {@link ProcessHandle#isAlive}, false for a process that has ended and not been reaped. */
    static boolean isRunning(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), StandardCharsets.ISO_8859_1);
            return stat.charAt(stat.lastIndexOf(')') + 2) != 'Z';
        } catch (IOException _) {
            return false;
        }
    }

    long pid() {
        return control.get(Control.PROGRAM_PID);
    }

    boolean hasEnded() {
        return control.isSet(Control.EXITED) || (!isRunning(pid()) && !isRunning(control.get(Control.RELAY_PID)));
    }

    OptionalInt exitStatus() {
        int status = control.get(Control.EXIT_STATUS);
        return status > 0 ? OptionalInt.of(status - 1) : OptionalInt.empty();
    }

    @Override
    public void close() throws IOException {
        try (recording) {
            control.close();
        }
    }
}
