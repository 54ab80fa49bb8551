package org.offscope.live.virtual;

import java.io.IOException;
import org.offscope.trace.recording.DeviceRecord;
import org.offscope.virtual.Fault;

/** Whoever launched a kernel: a program, or a replay. Each method fails once that is gone. */
interface DeviceHost {
    void print(byte[] bytes) throws IOException;

    void record(DeviceRecord record) throws IOException;

    /** Returns when everything given so far has arrived. */
    void catchUp() throws IOException;

    /** What the recording knows of the launch. */
    LaunchContext context() throws IOException;

    /** Whether the launching process is still there, with the host's copies. */
    boolean isLive();

    /** Whether the program requires unified shared memory. */
    boolean hasUnifiedMemory();

    /** Whether no earlier launch had such a hazard at that place. */
    boolean isFirstOfItsKind(Fault hazard);

    /** The return addresses of the thread that launched. Any thread may ask while the kernel stands still. */
    long[] stack() throws IOException;
}
