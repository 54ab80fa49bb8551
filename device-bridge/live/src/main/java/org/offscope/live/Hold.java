package org.offscope.live;

import static org.offscope.live.ControlProtocol.HOLD_AT_ENTRY_POINT;
import static org.offscope.live.ControlProtocol.HOLD_MAY_BE_IN_FLIGHT;
import static org.offscope.live.ControlProtocol.HOLD_UNIFIED_MEMORY;
import static org.offscope.live.ControlProtocol.REQUEST_RESUME;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.offscope.live.ControlProtocol.Control;

/** One wait of one of the program's threads, during which it serves requests. */
final class Hold {

    /** No copy of a megabyte takes this long unless the runtime waits for a lock. */
    private static final long PATIENCE_NANOS = Duration.ofSeconds(20).toNanos();

    final int serial;
    final int reason;
    final int thread;
    final long launch;
    final int pid;

    private final ControlBlock control;
    private final int flags;
    private volatile boolean over;

    /** The hold that the control block announces. */
    Hold(ControlBlock control) {
        this.control = control;
        serial = control.get(Control.HOLD_SERIAL);
        reason = control.get(Control.HOLD_REASON);
        thread = control.get(Control.HOLD_THREAD);
        launch = control.getWide(Control.HOLD_LAUNCH);
        pid = control.get(Control.HOLDER);
        flags = control.get(Control.HOLD_FLAGS);
    }

    boolean mayBeInFlight() {
        return (flags & HOLD_MAY_BE_IN_FLIGHT) != 0;
    }

    boolean isAtEntryPoint() {
        return (flags & HOLD_AT_ENTRY_POINT) != 0;
    }

    boolean hasUnifiedMemory() {
        return (flags & HOLD_UNIFIED_MEMORY) != 0;
    }

    /** Makes requests fail from now on, as when the debugger lets go without a word. */
    void abandon() {
        over = true;
    }

    /**
     * Lets the thread go.
     *
     * @param nextStop the next launch of this kernel that it should ask about, as of breakpoint {@code generation}
     */
    synchronized void resume(long nextStop, int generation, boolean holdAfterKernel) {
        over = true;
        send(REQUEST_RESUME, nextStop, generation, holdAfterKernel ? 1 : 0);
    }

    /** Sends {@code data}, waits for the answer, and puts that in its place. */
    synchronized void exchange(int operation, int device, long address, MemorySegment data) throws DebuggerException {
        long room = control.data().byteSize();
        for (long at = 0; at < data.byteSize(); at += room) {
            exchangePiece(operation, device, address + at, data.asSlice(at, Math.min(room, data.byteSize() - at)));
        }
    }

    private void exchangePiece(int operation, int device, long address, MemorySegment data) throws DebuggerException {
        if (over) {
            throw new DebuggerException("the program is no longer held.");
        }
        MemorySegment shared = control.data().asSlice(0, data.byteSize()).copyFrom(data);
        int request = send(operation, device, address, data.byteSize());
        long sentAt = System.nanoTime();
        while (control.get(Control.REPLY_SERIAL) != request) {
            if (over || !Target.isRunning(pid)) {
                throw new DebuggerException("the program is no longer held.");
            }
            if (System.nanoTime() - sentAt > PATIENCE_NANOS) {
                throw new DebuggerException("the held thread does not answer; it may be stopped or wait for a lock.");
            }
            LockSupport.parkNanos(100_000);
        }
        if (control.isSet(Control.FAILED)) {
            throw new DebuggerException("the program could not reach the memory at 0x%x.".formatted(address));
        }
        data.copyFrom(shared);
    }

    private int send(int operation, long first, long second, long third) {
        control.set(Control.REQUEST, operation);
        control.setWide(Control.FIRST, first);
        control.setWide(Control.SECOND, second);
        control.setWide(Control.THIRD, third);
        return control.increment(Control.REQUEST_SERIAL);
    }
}
