package org.offscope.live;

import static org.offscope.live.ControlProtocol.REQUEST_RESUME;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.offscope.live.ControlProtocol.Control;

/** One wait of one of the program's threads, during which it serves requests. */
final class AgentHold {

    /** No copy of a megabyte takes this long unless the runtime waits for a lock. */
    private static final long PATIENCE_NANOS = Duration.ofSeconds(20).toNanos();

    final int serial;
    final int reason;
    final int thread;
    final long launch;
    final int pid;
    final int flags;

    private final ControlBlock control;

    private final Object sending = new Object();
    private volatile boolean over;
    private long[] resumption = {};

    /** The hold that the control block announces. */
    AgentHold(ControlBlock control) {
        this.control = control;
        serial = control.get(Control.HOLD_SERIAL);
        reason = control.get(Control.HOLD_REASON);
        thread = control.get(Control.HOLD_THREAD);
        launch = control.getWide(Control.HOLD_LAUNCH);
        pid = control.get(Control.HOLDER);
        flags = control.get(Control.HOLD_FLAGS);
    }

    /** Makes requests fail from now on, as when the debugger lets go without a word. */
    void abandon() {
        over = true;
    }

    /**
     * Ends the hold without waiting for anything. {@link #sendResume} then lets the thread go.
     *
     * @param nextStop the next launch of this kernel that it should ask about, as of breakpoint {@code generation}
     */
    void resume(long nextStop, int generation, boolean holdAfterKernel) {
        over = true;
        resumption = new long[] {nextStop, generation, holdAfterKernel ? 1 : 0};
    }

    /** Returns false, having sent nothing, while the thread still serves a request and so reads its fields. */
    boolean sendResume() {
        synchronized (sending) {
            boolean idle = control.get(Control.REPLY_SERIAL) == control.get(Control.REQUEST_SERIAL);
            if (idle && control.get(Control.HOLD_SERIAL) == serial) {
                send(REQUEST_RESUME, resumption[0], resumption[1], resumption[2]);
            }
            return idle;
        }
    }

    /** Sends {@code data}, waits for the answer, and puts that in its place. */
    synchronized void exchange(int operation, int device, long address, MemorySegment data) throws DebuggerException {
        long room = control.data().byteSize();
        for (long at = 0; at < data.byteSize(); at += room) {
            exchangePiece(operation, device, address + at, data.asSlice(at, Math.min(room, data.byteSize() - at)));
        }
    }

    private void exchangePiece(int operation, int device, long address, MemorySegment data) throws DebuggerException {
        MemorySegment shared = control.data().asSlice(0, data.byteSize());
        int request;
        synchronized (sending) {
            if (over) {
                throw new DebuggerException("the program is no longer held.");
            }
            shared.copyFrom(data);
            request = send(operation, device, address, data.byteSize());
        }
        long sentAt = System.nanoTime();
        while (control.get(Control.REPLY_SERIAL) != request) {
            if (over || !AgentLink.isRunning(pid)) {
                throw new DebuggerException("the program is no longer held.");
            }
            if (System.nanoTime() - sentAt > PATIENCE_NANOS && operation != ControlProtocol.REQUEST_CAPTURE) {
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
