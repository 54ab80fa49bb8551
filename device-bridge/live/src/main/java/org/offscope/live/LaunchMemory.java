package org.offscope.live;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.offscope.live.Mapping.Side;
import org.offscope.trace.recording.HostRange;

/** How a {@link HeldLaunch} reaches memory: through the agent in a held thread, or on the virtual device. */
public interface LaunchMemory {
    /** Whether a kernel uses the host's own memory for what has no device copy. */
    enum Sharing {
        NEVER,
        /** A runtime with zero-copy does so for the sections that the program maps. */
        IF_MAPPED,
        /** The program requires unified shared memory. */
        ALWAYS
    }

    Sharing sharing();

    /** The process that has the host's copies; empty in a replay. */
    OptionalLong pid();

    /** A sentence on why values may mislead, if they may. */
    Optional<String> caution();

    /** What the recording shows to be mapped. */
    List<HostRange> ranges() throws DebuggerException;

    /** The device address of each range's start, or 0. */
    long[] lookUp(List<HostRange> ranges) throws DebuggerException;

    /** The bytes from a device address to the end of its allocation, or 0. */
    long allocatedFrom(int device, long address) throws DebuggerException;

    /** A variable that exists on the device alone, such as one of its runtime's. */
    Optional<Mapping> deviceVariable(String symbol);

    /** Fills {@code bytes} from memory or, with {@code write}, stores them there. */
    void copy(Side side, boolean write, int device, long address, MemorySegment bytes) throws DebuggerException;

    /** The return addresses of the launching thread, innermost first. */
    default long[] hostStack() throws DebuggerException {
        return new long[0];
    }

    /** Saves the launch in the recording, or fails. */
    default void capture() throws DebuggerException {
        throw new DebuggerException("this launch is saved already, as all on the virtual device are.");
    }
}
