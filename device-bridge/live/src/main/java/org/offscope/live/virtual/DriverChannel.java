package org.offscope.live.virtual;

import static org.offscope.live.virtual.DriverProtocol.ANSWER_RESULT;
import static org.offscope.live.virtual.DriverProtocol.SUCCESS;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import org.offscope.live.virtual.DriverProtocol.Message;

/** The messages between the stand-in driver in a program and its device here. What is sent goes out before the next wait. */
final class DriverChannel {
    private static final long LARGEST_PAYLOAD = 1 << 30;
    private static final int BUFFER_BYTES = 64 << 10;

    /** Its payload is yet to be received. */
    record Call(int request, long first, long second, int payloadBytes) {}

    private final SocketChannel socket;
    private final ByteBuffer in = buffer().flip();
    private final ByteBuffer out = buffer();

    DriverChannel(SocketChannel socket) {
        this.socket = socket;
    }

    private static ByteBuffer buffer() {
        return ByteBuffer.allocateDirect(BUFFER_BYTES).order(ByteOrder.nativeOrder());
    }

    Call receive() throws IOException {
        flush();
        while (in.remaining() < Message.BYTES) {
            readSome(in.compact());
            in.flip();
        }
        int at = in.position();
        in.position(at + Message.BYTES);
        long bytes = in.getLong(at + Message.PAYLOAD_BYTES.offset);
        if (bytes < 0 || bytes > LARGEST_PAYLOAD) {
            throw new IOException("the program sent something other than a driver's request");
        }
        return new Call(
                in.getInt(at + Message.TYPE.offset),
                in.getLong(at + Message.FIRST.offset),
                in.getLong(at + Message.SECOND.offset),
                (int) bytes);
    }

    byte[] payloadOf(Call call) throws IOException {
        byte[] payload = new byte[call.payloadBytes()];
        receivePayload(MemorySegment.ofArray(payload));
        return payload;
    }

    void receivePayload(MemorySegment into) throws IOException {
        ByteBuffer rest = into.asByteBuffer();
        int buffered = Math.min(in.remaining(), rest.remaining());
        rest.put(0, in, in.position(), buffered).position(buffered);
        in.position(in.position() + buffered);
        while (rest.hasRemaining()) {
            readSome(rest);
        }
    }

    private void readSome(ByteBuffer into) throws IOException {
        if (socket.read(into) < 0) {
            throw new EOFException();
        }
    }

    void send(int answer, byte[] payload) throws IOException {
        send(answer, 0, 0, MemorySegment.ofArray(payload));
    }

    void send(int answer, long first, long second, MemorySegment... payload) throws IOException {
        write(answer, SUCCESS, first, second, payload);
    }

    void succeed(long first, long second, MemorySegment... payload) throws IOException {
        write(ANSWER_RESULT, SUCCESS, first, second, payload);
    }

    void answer(int status) throws IOException {
        answer(status, 0);
    }

    void answer(int status, long first) throws IOException {
        write(ANSWER_RESULT, status, first, 0);
    }

    private void write(int answer, int status, long first, long second, MemorySegment... payload) throws IOException {
        long bytes = 0;
        for (MemorySegment part : payload) {
            bytes += part.byteSize();
        }
        if (out.remaining() < Message.BYTES) {
            flush();
        }
        int at = out.position();
        out.putInt(at + Message.TYPE.offset, answer)
                .putInt(at + Message.STATUS.offset, status)
                .putLong(at + Message.FIRST.offset, first)
                .putLong(at + Message.SECOND.offset, second)
                .putLong(at + Message.PAYLOAD_BYTES.offset, bytes)
                .position(at + Message.BYTES);
        for (MemorySegment part : payload) {
            if (part.byteSize() <= out.remaining()) {
                out.put(part.asByteBuffer());
            } else {
                flush();
                writeAll(part.asByteBuffer());
            }
        }
    }

    private void flush() throws IOException {
        writeAll(out.flip());
        out.clear();
    }

    private void writeAll(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            socket.write(bytes);
        }
    }
}
