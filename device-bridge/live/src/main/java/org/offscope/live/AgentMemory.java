package org.offscope.live;

import static org.offscope.live.ControlProtocol.HOLD_AT_ENTRY_POINT;
import static org.offscope.live.ControlProtocol.HOLD_MAY_BE_IN_FLIGHT;
import static org.offscope.live.ControlProtocol.HOLD_UNIFIED_MEMORY;
import static org.offscope.live.ControlProtocol.REQUEST_LOOK_UP;
import static org.offscope.live.ControlProtocol.REQUEST_READ_DEVICE;
import static org.offscope.live.ControlProtocol.REQUEST_READ_HOST;
import static org.offscope.live.ControlProtocol.REQUEST_WRITE_DEVICE;
import static org.offscope.live.ControlProtocol.REQUEST_WRITE_HOST;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.offscope.live.Mapping.Side;
import org.offscope.trace.recording.HostRange;

/** Memory as a thread that the agent holds sees it. The runtime itself answers where things are. */
record AgentMemory(AgentHold hold, RecordingFollower follower) implements LaunchMemory {
    private static final int REASON_BYTES = 512;

    private boolean has(int flag) {
        return (hold.flags & flag) != 0;
    }

    @Override
    public Sharing sharing() {
        return has(HOLD_UNIFIED_MEMORY) ? Sharing.ALWAYS : has(HOLD_AT_ENTRY_POINT) ? Sharing.NEVER : Sharing.IF_MAPPED;
    }

    @Override
    public OptionalLong pid() {
        return OptionalLong.of(hold.pid);
    }

    @Override
    public Optional<String> caution() {
        if (has(HOLD_AT_ENTRY_POINT)) {
            return Optional.of("The runtime reports no launches here, so the program is held outside the region:"
                    + " data that the region itself maps is not on the device.");
        }
        return Optional.of("Offscope could not wait for this GPU, so queued copies and this kernel may be unfinished.")
                .filter(_ -> has(HOLD_MAY_BE_IN_FLIGHT));
    }

    @Override
    public List<HostRange> ranges() {
        return follower.ask(state -> state.hostRanges(hold.thread));
    }

    @Override
    public long[] lookUp(List<HostRange> ranges) throws DebuggerException {
        long[] pairs = ranges.stream()
                .flatMapToLong(range -> LongStream.of(range.device(), range.address()))
                .toArray();
        hold.exchange(REQUEST_LOOK_UP, 0, 0, MemorySegment.ofArray(pairs));
        return IntStream.range(0, ranges.size())
                .mapToLong(i -> pairs[2 * i + 1])
                .toArray();
    }

    @Override
    public long allocatedFrom(int device, long address) {
        return follower.ask(state -> state.allocatedFrom(hold.thread, device, address));
    }

    @Override
    public Optional<Mapping> deviceVariable(String symbol) {
        return Optional.empty();
    }

    @Override
    public void copy(Side side, boolean write, int device, long address, MemorySegment bytes) throws DebuggerException {
        int onHost = write ? REQUEST_WRITE_HOST : REQUEST_READ_HOST;
        hold.exchange(
                side == Side.HOST ? onHost : write ? REQUEST_WRITE_DEVICE : REQUEST_READ_DEVICE,
                device,
                address,
                bytes);
    }

    @Override
    public long[] hostStack() throws DebuggerException {
        long[] addresses = new long[ControlProtocol.HOST_STACK_CALLS];
        hold.exchange(ControlProtocol.REQUEST_HOST_STACK, 0, 0, MemorySegment.ofArray(addresses));
        return LongStream.of(addresses).takeWhile(address -> address != 0).toArray();
    }

    @Override
    public void capture() throws DebuggerException {
        MemorySegment reason = MemorySegment.ofArray(new byte[REASON_BYTES]);
        hold.exchange(ControlProtocol.REQUEST_CAPTURE, 0, 0, reason);
        if (!reason.getString(0).isEmpty()) {
            throw new DebuggerException("the launch is not captured: " + reason.getString(0) + ".");
        }
    }
}
