package org.offscope.live;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.offscope.live.ControlProtocol.CONTROL_LABEL;
import static org.offscope.live.ControlProtocol.CONTROL_VERSION;
import static org.offscope.live.ControlProtocol.SMALLEST_DATA_BYTES;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.offscope.live.ControlProtocol.Control;
import org.offscope.trace.Units;

/** The memory that Offscope shares with the agent and the relay. Its fields are of 32 bits unless they are wide or text. */
final class ControlBlock implements Closeable {
    private static final int PATH_BYTES = Control.DATA.offset - Control.RECORDING.offset;
    private static final VarHandle INT = JAVA_INT.varHandle();
    private static final VarHandle LONG = JAVA_LONG.varHandle();

    private final MemorySegment memory;
    private final int descriptor;
    private boolean closed;

    private ControlBlock(int descriptor) throws IOException {
        this.descriptor = descriptor;
        try (FileChannel channel =
                FileChannel.open(Path.of(path()), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            memory = map(channel);
        }
    }

    /** Mapping an empty file gives it its size, which {@code ulimit -f} may not allow. */
    private static MemorySegment map(FileChannel channel) throws IOException {
        long smallest = (long) Control.DATA.offset + SMALLEST_DATA_BYTES;
        for (long bytes : channel.size() > 0 ? List.of(channel.size()) : List.of((long) Control.BYTES, smallest)) {
            try {
                return channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes, Arena.ofAuto());
            } catch (IOException _) {
                // A smaller one may fit.
            }
        }
        throw new DebuggerException(
                "recording needs files of at least " + Units.bytes(smallest) + "; raise 'ulimit -f'.");
    }

    static ControlBlock create() throws IOException {
        ControlBlock control = new ControlBlock(Libc.createMemoryFile(CONTROL_LABEL));
        control.set(Control.LAYOUT_VERSION, CONTROL_VERSION);
        return control;
    }

    /** An agent makes its block some time before it has filled it, and writes the version last. */
    static boolean isReady(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            ByteBuffer version = ByteBuffer.allocate(Integer.BYTES);
            channel.read(version, Control.LAYOUT_VERSION.offset);
            return version.getInt(0) != 0;
        }
    }

    /** Opens the block of a running agent. */
    static ControlBlock open(Path path) throws IOException {
        ControlBlock control = new ControlBlock(Libc.open(path));
        if (control.get(Control.LAYOUT_VERSION) != CONTROL_VERSION) {
            control.close();
            throw new DebuggerException("the program runs the agent of another Offscope version; attach with that.");
        }
        return control;
    }

    /** Where another process of this user opens this block. */
    String path() {
        return "/proc/" + ProcessHandle.current().pid() + "/fd/" + descriptor;
    }

    int descriptor() {
        return descriptor;
    }

    /** Becomes the one debugger. The agent holds only while this lock exists, and the kernel drops it if we die. */
    boolean takeControl() {
        // The agent takes the lock for an instant whenever it looks for a debugger.
        for (int tries = 0; tries < 20; tries++) {
            if (Libc.tryLock(descriptor)) {
                return true;
            }
            LockSupport.parkNanos(5_000_000);
        }
        return false;
    }

    synchronized void giveUpControl() {
        if (!closed) {
            Libc.unlock(descriptor);
        }
    }

    int get(Control word) {
        return (int) INT.getVolatile(memory, (long) word.offset);
    }

    boolean isSet(Control word) {
        return get(word) != 0;
    }

    void set(Control word, int value) {
        INT.setVolatile(memory, (long) word.offset, value);
    }

    void set(Control word, boolean value) {
        set(word, value ? 1 : 0);
    }

    /** Returns the new value. */
    int increment(Control word) {
        return (int) INT.getAndAdd(memory, (long) word.offset, 1) + 1;
    }

    long getWide(Control wide) {
        return (long) LONG.getVolatile(memory, (long) wide.offset);
    }

    void setWide(Control wide, long value) {
        LONG.setVolatile(memory, (long) wide.offset, value);
    }

    String getText(Control name) {
        return memory.getString(name.offset);
    }

    void setText(Control name, String value) {
        memory.asSlice(name.offset, PATH_BYTES).setString(0, value);
    }

    /** What is read, written or looked up. */
    MemorySegment data() {
        return memory.asSlice(Control.DATA.offset);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            Libc.close(descriptor);
        }
    }
}
