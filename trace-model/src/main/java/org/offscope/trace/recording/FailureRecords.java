package org.offscope.trace.recording;

import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Failure;
import org.offscope.trace.Failure.KernelThread;
import org.offscope.trace.Failure.Kind;
import org.offscope.trace.Failure.Range;
import org.offscope.trace.Failure.Reporter;
import org.offscope.trace.SourceLocation;

/** The virtual device's failures in a recording. Empty text and a size of 0 stand for what is not known. */
final class FailureRecords {
    private static final Range NO_RANGE = new Range(0, 0);

    /** How the sentence of an old fault record starts, for each kind. */
    private static final Map<String, Kind> OLD_TITLES = Map.of(
            "Out-of-bounds access",
            Kind.OUT_OF_BOUNDS,
            "Use of released device memory",
            Kind.RELEASED,
            "Null pointer",
            Kind.NULL_POINTER,
            "Use of an unmapped host pointer",
            Kind.HOST_POINTER,
            "Invalid address",
            Kind.WILD_POINTER,
            "Misaligned access",
            Kind.MISALIGNED,
            "Trap",
            Kind.TRAP,
            "Barrier deadlock",
            Kind.DEADLOCK,
            "Stack overflow",
            Kind.STACK_OVERFLOW,
            "Not supported by the virtual device",
            Kind.UNSUPPORTED);

    private static final Pattern OLD_SENTENCE = Pattern.compile(
            "(?<title>.*?) in kernel .*? \\(simulated\\), block (?<block>\\d{1,18}) thread (?<thread>\\d{1,9}), .*?: "
                    + "(?:a \\w+ of (?<bytes>\\d{1,9}) bytes at 0x(?<address>\\p{XDigit}{1,16})"
                    + "(?:, (?:.*? (?:end of|before|\\d of|copy of)) (?:a (?:device|block|thread).*|the .*|0x.*|(?<variable>.+?)(?: \\(\\d+ bytes\\)|;)))?)?");

    /** The notices of old recordings that stood for something the device could not do. */
    private static final Pattern OLD_REFUSAL =
            Pattern.compile("The virtual device (has no room|cannot load)|The image has no PTX");

    private FailureRecords() {}

    static Object[] fieldsOf(Failure failure) {
        KernelThread thread = failure.thread();
        Range access = Objects.requireNonNullElse(failure.access(), NO_RANGE);
        Range buffer = Objects.requireNonNullElse(failure.buffer(), NO_RANGE);
        SourceLocation place = Objects.requireNonNullElse(failure.place(), new SourceLocation("", 0, 0));
        return new Object[] {
            failure.kind().name(),
            failure.report(),
            Objects.toString(failure.kernelSymbol(), ""),
            thread == null ? 0 : thread.block() + 1,
            thread == null ? 0 : thread.thread(),
            access.address(),
            access.bytes(),
            buffer.address(),
            buffer.bytes(),
            Objects.toString(failure.variable(), ""),
            place.file(),
            place.line()
        };
    }

    static Failure read(Fields fields) {
        String name = fields.string();
        Kind kind = Stream.of(Kind.values())
                .filter(known -> known.name().equals(name))
                .findFirst()
                .orElse(Kind.FAULT);
        String report = fields.string();
        String kernel = fields.stringOrNull();
        KernelThread thread = new KernelThread(fields.unsigned() - 1, (int) fields.unsigned());
        return new Failure(
                kind,
                Reporter.VIRTUAL_DEVICE,
                report,
                kernel,
                thread.block() < 0 ? null : thread,
                range(fields),
                range(fields),
                fields.stringOrNull(),
                place(fields.string(), (int) fields.unsigned()));
    }

    private static @Nullable Range range(Fields fields) {
        Range range = new Range(fields.unsigned(), fields.unsigned());
        return range.bytes() == 0 ? null : range;
    }

    static @Nullable SourceLocation place(String file, int line) {
        return line > 0 ? new SourceLocation(file, line, 0) : null;
    }

    /** Offscope 0.1 recorded failures as sentences alone. Any other record stays as it is. */
    static DeviceRecord migrate(DeviceRecord record) {
        if (record instanceof DeviceRecord.Notice(String sentence)
                && OLD_REFUSAL.matcher(sentence).lookingAt()) {
            return new DeviceRecord.Failed(Failure.of(Kind.UNSUPPORTED, Reporter.VIRTUAL_DEVICE, sentence));
        }
        if (!(record instanceof DeviceRecord.Fault(String sentence, String file, int line))) {
            return record;
        }
        Matcher old = OLD_SENTENCE.matcher(sentence);
        if (!old.lookingAt()) {
            return new DeviceRecord.Failed(Failure.of(Kind.FAULT, Reporter.VIRTUAL_DEVICE, sentence));
        }
        KernelThread thread =
                new KernelThread(Long.parseLong(old.group("block")), Integer.parseInt(old.group("thread")));
        Range access = old.group("address") == null
                ? null
                : new Range(Long.parseUnsignedLong(old.group("address"), 16), Long.parseLong(old.group("bytes")));
        return new DeviceRecord.Failed(new Failure(
                OLD_TITLES.getOrDefault(old.group("title"), Kind.FAULT),
                Reporter.VIRTUAL_DEVICE,
                sentence,
                null,
                thread,
                access,
                null,
                old.group("variable"),
                place(file, line)));
    }
}
