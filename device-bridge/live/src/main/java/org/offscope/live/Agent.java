package org.offscope.live;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds the native parts of the bridge, in the folder that the system property {@code offscope.native} names. */
public final class Agent {
    /** The variables that tell the agent which launches to capture, up to what size, and whether with their results. */
    public static final String CAPTURE = ControlProtocol.CAPTURE_CHOICE_VARIABLE;

    public static final String CAPTURE_LIMIT = ControlProtocol.CAPTURE_LIMIT_VARIABLE;
    public static final String CAPTURE_RESULT = ControlProtocol.CAPTURE_RESULT_VARIABLE;

    private Agent() {}

    /** Why no program can be run or attached to here, as a sentence; empty if one can. */
    public static Optional<String> obstacle() {
        try {
            library();
            return Optional.empty();
        } catch (DebuggerException unavailable) {
            return Optional.ofNullable(unavailable.getMessage());
        }
    }

    /** The library that is loaded into a program. */
    public static Path library() throws DebuggerException {
        return find("liboffscope-agent.so");
    }

    /** The program's parent, which records its output and its end, and outlives Offscope. */
    static Path relay() throws DebuggerException {
        return find("offscope-relay");
    }

    /** The library that stands in for the CUDA driver when a program runs on the virtual device. */
    public static Path driver() throws DebuggerException {
        return find("liboffscope-driver.so");
    }

    /** The library that passes this process's signals on to a program. */
    static Path signalForwarder() throws DebuggerException {
        return find("liboffscope-signals.so");
    }

    private static Path find(String name) throws DebuggerException {
        if (!System.getProperty("os.name").equals("Linux")) {
            throw new DebuggerException("live debugging needs Linux; record there and open the recording here.");
        }
        Path file = Path.of(System.getProperty("offscope.native", "native"), name);
        if (!Files.isRegularFile(file)) {
            throw new DebuggerException("live debugging needs " + name + ", which is built only where there is a C"
                    + " compiler; install one (Debian: apt-get install gcc libc6-dev make) and run Offscope again.");
        }
        return file.toAbsolutePath();
    }
}
