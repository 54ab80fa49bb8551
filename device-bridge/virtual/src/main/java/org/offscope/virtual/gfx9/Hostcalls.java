package org.offscope.virtual.gfx9;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.offscope.virtual.exec.Printf;
import org.offscope.virtual.exec.Trap;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.Allocation;

/** The buffer through which ROCm's device library calls the host, and the host's side of it. A packet is served as soon as a wave has pushed it. */
final class Hostcalls {
    /** One for each wave of a block, since blocks take turns at their first atomic. */
    private static final int PACKETS = 16;

    private static final int LANE_WORDS = 8;
    private static final int HEADER_BYTES = 24;
    private static final int PAYLOAD_BYTES = Registers.LANES * LANE_WORDS * Long.BYTES;

    // Offsets in the buffer, which has its signal, headers and payloads behind its own fields.
    private static final int FREE_STACK = 24;
    private static final int READY_STACK = 32;
    private static final int SIGNAL = 64;
    private static final int HEADERS = 128;
    private static final int PAYLOADS = 1024;
    static final int BYTES = PAYLOADS + PACKETS * PAYLOAD_BYTES;

    /** What the library reads first, and so the address at which a null buffer faults. */
    static final long FIRST_READ = FREE_STACK;

    private static final int PRINTF = 2;
    private static final long BEGINS = 1;
    private static final long ENDS = 2;

    final long address;
    private final MemorySegment buffer;

    /** The words of the messages that have begun, by their ids. */
    private final Map<Long, List<Long>> messages = new HashMap<>();

    private long nextId;

    Hostcalls(Allocation memory) {
        address = memory.address;
        buffer = memory.contents();
    }

    /** An entry of a stack is a packet's index under a tag, and 0 ends the stack. */
    void reset() {
        messages.clear();
        nextId = 0;
        buffer.fill((byte) 0).copyFrom(MemorySegment.ofArray(new long[] {
            address + HEADERS, address + PAYLOADS, address + SIGNAL, PACKETS - 1, 0, PACKETS - 1
        }));
        for (long packet = 1; packet < PACKETS; packet++) {
            buffer.set(JAVA_LONG, HEADERS + packet * HEADER_BYTES, packet == 1 ? PACKETS : packet - 1);
        }
    }

    /** Hears of each atomic. */
    void changed(Wave wave, long at) {
        long entry = at == address + READY_STACK ? buffer.get(JAVA_LONG, READY_STACK) : 0;
        if (entry == 0) {
            return;
        }
        buffer.set(JAVA_LONG, READY_STACK, 0);
        MemorySegment header = buffer.asSlice(HEADERS + entry % PACKETS * HEADER_BYTES);
        MemorySegment payloads = buffer.asSlice(PAYLOADS + entry % PACKETS * PAYLOAD_BYTES);
        long lanes = header.get(JAVA_LONG, 8);
        int service = header.get(JAVA_INT, 16);
        long[] first = payloadOf(payloads, wave.firstLane()).toArray(JAVA_LONG);
        long block = wave.block.index();
        wave.block.tell(listener -> listener.calledHost(block, wave.index, service, lanes, first));
        if (service != PRINTF) {
            throw Trap.unsupported("it serves the hostcall for printf, and not service " + service);
        }
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            serve(wave, payloadOf(payloads, Long.numberOfTrailingZeros(rest)));
        }
        header.set(JAVA_INT, 20, 0);
    }

    private static MemorySegment payloadOf(MemorySegment payloads, int lane) {
        return payloads.asSlice((long) lane * LANE_WORDS * Long.BYTES, LANE_WORDS * Long.BYTES);
    }

    /** The first word has the flags, the number of words that follow, and the message's id. */
    private void serve(Wave wave, MemorySegment payload) {
        long descriptor = payload.get(JAVA_LONG, 0);
        long id = (descriptor & BEGINS) != 0 ? nextId++ : descriptor >>> Byte.SIZE;
        List<Long> words = messages.computeIfAbsent(id, _ -> new ArrayList<>());
        LongStream.of(payload.asSlice(Long.BYTES).toArray(JAVA_LONG))
                .limit(descriptor >>> 5 & 7)
                .forEach(words::add);
        long answer = (descriptor & 0xff & ~BEGINS) | id << Byte.SIZE;
        if ((descriptor & ENDS) != 0) {
            messages.remove(id);
            Words message = new Words(words.iterator());
            message.number(Long.BYTES); // The stream. A kernel has one here.
            byte[] text = Printf.format(message.string(-1), message).getBytes(StandardCharsets.ISO_8859_1);
            wave.block.tell(listener -> listener.printed(text));
            answer = text.length;
        }
        payload.set(JAVA_LONG, 0, answer);
    }

    /** A number takes a word, and a string as many as it fills with its NUL. */
    private record Words(Iterator<Long> rest) implements Printf.Arguments {
        @Override
        public long number(int bytes) {
            return rest.hasNext() ? rest.next() : 0;
        }

        @Override
        public String string(int most) {
            StringBuilder text = new StringBuilder();
            while (text.indexOf("\0", Math.max(0, text.length() - Long.BYTES)) < 0) {
                long word = number(Long.BYTES);
                IntStream.range(0, Long.BYTES).forEach(i -> text.append((char) (word >>> (i * Byte.SIZE) & 0xff)));
            }
            return text.substring(0, most < 0 ? text.indexOf("\0") : Math.min(most, text.indexOf("\0")));
        }
    }
}
