package org.offscope.trace.recording;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import org.offscope.trace.Fact;
import org.offscope.trace.Failure;
import org.offscope.trace.Violation;

/** Something that the virtual device tells about the launch that a thread is in. A line of 0 means none is known. */
public sealed interface DeviceRecord {
    /** What every trace from the virtual device says about itself. */
    String SIMULATED =
            "Simulated: the kernels ran on Offscope's virtual device, which interprets their code on the CPU."
                    + " No times are kept, as they would not be a GPU's.";

    /** A sentence about the whole run. */
    record Notice(String sentence) implements DeviceRecord {}

    /** The grid that the driver was given. */
    record Grid(long blocks, long threads) implements DeviceRecord {}

    /** The device environment holds another DebugKind than at the last launch. */
    record DebugKindSeen(int bits) implements DeviceRecord {}

    /** A sentence about this launch. */
    record Note(String sentence) implements DeviceRecord {}

    /** The interpreter saw a function entered, from a line. */
    record Call(int depth, String function, String file, int line) implements DeviceRecord {}

    /** A fault as Offscope 0.1 recorded it. */
    record Fault(String sentence, String file, int line) implements DeviceRecord {}

    /** A kernel faulted, or the device could not do what was asked of it. */
    record Failed(Failure failure) implements DeviceRecord {}

    /** A kernel did something that a GPU would have stopped it for, and ran on. */
    record Hazard(Failure failure) implements DeviceRecord {}

    /** An image that this process's saved launches refer to by number. */
    record Image(long number, MemorySegment bytes) implements DeviceRecord {}

    /** A whole launch, as Offscope 0.1 saved it. */
    record Saved(long image, MemorySegment state) implements DeviceRecord {}

    /** The next part of an image's series of saved launches. */
    record Frame(long image, boolean endsLaunch, MemorySegment bytes) implements DeviceRecord {}

    /** What the launch wrote. */
    record Wrote(Fact.Written written) implements DeviceRecord {}

    /** The launches are checked by the sanitizer. */
    record Sanitized() implements DeviceRecord {}

    /** The sanitizer found something. */
    record Violated(Violation violation) implements DeviceRecord {}

    /** The launch's hostcall slot was empty, and got a buffer at this address. */
    record SuppliedHostcall(long address) implements DeviceRecord {}

    /** A wave sent a packet through that buffer. */
    record CalledHost(Fact.Hostcall call) implements DeviceRecord {}

    /** The record's fields as a recording has them. */
    default byte[] encode() {
        return switch (this) {
            case Notice(String sentence) -> fields(1, sentence);
            case Grid(long blocks, long threads) -> fields(2, blocks, threads);
            case DebugKindSeen(int bits) -> fields(3, Integer.toUnsignedLong(bits));
            case Note(String sentence) -> fields(4, sentence);
            case Call(int depth, String function, String file, int line) -> fields(5, depth, function, file, line);
            case Fault(String sentence, String file, int line) -> fields(6, sentence, file, line);
            case Image(long number, MemorySegment bytes) -> fields(7, number, bytes);
            case Saved(long image, MemorySegment state) -> fields(8, image, state);
            case Failed(Failure failure) -> fields(9, FailureRecords.fieldsOf(failure));
            case Frame(long image, boolean endsLaunch, MemorySegment bytes) ->
                fields(11, image, endsLaunch ? 1 : 0, bytes);
            case Wrote(Fact.Written written) ->
                fields(
                        12,
                        Stream.concat(
                                        Stream.of((long) written.ranges().size()),
                                        written.ranges().stream()
                                                .flatMap(range -> Stream.of(range.address(), range.bytes())))
                                .toArray());
            case SuppliedHostcall(long address) -> fields(15, address);
            case CalledHost(Fact.Hostcall call) ->
                fields(
                        16,
                        Stream.concat(
                                        Stream.of(call.block(), call.wave(), call.service(), call.lanes()),
                                        call.payload().stream())
                                .toArray());
            case Sanitized() -> fields(13);
            case Violated(Violation violation) -> fields(14, ViolationRecords.fieldsOf(violation));
            case Hazard(Failure failure) -> fields(10, FailureRecords.fieldsOf(failure));
        };
    }

    private static byte[] fields(int type, Object... values) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        writeNumber(out, type);
        for (Object value : values) {
            if (value instanceof Number number) {
                writeNumber(out, number.longValue());
            } else {
                byte[] bytes = value instanceof MemorySegment segment
                        ? segment.toArray(JAVA_BYTE)
                        : value.toString().getBytes(UTF_8);
                writeNumber(out, bytes.length);
                out.writeBytes(bytes);
            }
        }
        return out.toByteArray();
    }

    private static void writeNumber(ByteArrayOutputStream out, long value) {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            out.write((int) (rest | 0x80));
        }
        out.write((int) rest);
    }
}
