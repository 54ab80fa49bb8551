package org.offscope.trace.recording;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Failure;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Violation;

/** The sanitizer's violations in a recording. Empty text stands for what is not known. */
final class ViolationRecords {
    private ViolationRecords() {}

    static Object[] fieldsOf(Violation violation) {
        return Stream.concat(
                        Stream.<Object>of(
                                violation.kind().name(),
                                violation.address(),
                                violation.bytes(),
                                violation.storage().name(),
                                Objects.toString(violation.variable(), ""),
                                violation.element(),
                                violation.isUpdate() ? 1 : 0,
                                violation.other() == null ? 1 : 2),
                        Stream.concat(Stream.of(violation.access()), Stream.ofNullable(violation.other()))
                                .flatMap(ViolationRecords::fieldsOf))
                .toArray();
    }

    private static Stream<Object> fieldsOf(Violation.Access access) {
        SourceLocation place = Objects.requireNonNullElse(access.place(), new SourceLocation("", 0, 0));
        return Stream.of(
                access.thread().block(),
                access.thread().thread(),
                access.action().name(),
                place.file(),
                place.line());
    }

    /** Null for one of a later release. */
    static @Nullable DeviceRecord read(Fields fields) {
        try {
            Violation.Kind kind = Violation.Kind.valueOf(fields.string());
            long address = fields.unsigned();
            int bytes = (int) fields.unsigned();
            Violation.Storage storage = Violation.Storage.valueOf(fields.string());
            String variable = fields.stringOrNull();
            String element = fields.string();
            boolean isUpdate = fields.unsigned() != 0;
            long accesses = fields.unsigned();
            return new DeviceRecord.Violated(new Violation(
                    kind,
                    access(fields),
                    accesses > 1 ? access(fields) : null,
                    address,
                    bytes,
                    storage,
                    variable,
                    element,
                    isUpdate));
        } catch (IllegalArgumentException unknownName) {
            return null;
        }
    }

    private static Violation.Access access(Fields fields) {
        return new Violation.Access(
                new Failure.KernelThread(fields.unsigned(), (int) fields.unsigned()),
                Violation.Action.valueOf(fields.string()),
                FailureRecords.place(fields.string(), (int) fields.unsigned()));
    }
}
