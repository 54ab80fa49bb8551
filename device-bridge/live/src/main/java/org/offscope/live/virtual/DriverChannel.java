package org.offscope.live.virtual;

import static org.offscope.live.virtual.DriverProtocol.ANSWER_RESULT;
import static org.offscope.live.virtual.DriverProtocol.SUCCESS;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import org.offscope.live.virtual.DriverProtocol.Message;

/** The messages between the stand-in driver in a program and its device here. */
final class DriverChannel {
    private static final long LARGEST_PAYLOAD = 1 << 30;

    record Call(int request, long first, long second, ByteBuffer payload) {}

    private final SocketChannel socket;

    DriverChannel(SocketChannel socket) {
        this.socket = socket;
    }

    private static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }

    Call receive() throws IOException {
        ByteBuffer header = read(Message.BYTES);
        int type = header.getInt(Message.TYPE.offset);
        long bytes = header.getLong(Message.PAYLOAD_BYTES.offset);
        if (bytes < 0 || bytes > LARGEST_PAYLOAD) {
            throw new IOException("the program sent something other than a driver's request");
        }
        return new Call(
                type, header.getLong(Message.FIRST.offset), header.getLong(Message.SECOND.offset), read((int) bytes));
    }

    void send(int answer, byte[] payload) throws IOException {
        write(answer, SUCCESS, 0, 0, payload);
    }

    void succeed(long first, long second, byte[] payload) throws IOException {
        write(ANSWER_RESULT, SUCCESS, first, second, payload);
    }

    void succeed(long first, long second) throws IOException {
        succeed(first, second, new byte[0]);
    }

    void answer(int status) throws IOException {
        write(ANSWER_RESULT, status, 0, 0, new byte[0]);
    }

    private void write(int answer, int status, long first, long second, byte[] payload) throws IOException {
        ByteBuffer message = buffer(Message.BYTES + payload.length)
                .putInt(Message.TYPE.offset, answer)
                .putInt(Message.STATUS.offset, status)
                .putLong(Message.FIRST.offset, first)
                .putLong(Message.SECOND.offset, second)
                .putLong(Message.PAYLOAD_BYTES.offset, payload.length)
                .put(Message.BYTES, payload);
        while (message.hasRemaining()) {
            socket.write(message);
        }
    }

    private ByteBuffer read(int bytes) throws IOException {
        ByteBuffer buffer = buffer(bytes);
        while (buffer.hasRemaining()) {
            if (socket.read(buffer) < 0) {
                throw new EOFException();
            }
        }
        return buffer.flip();
    }
}
