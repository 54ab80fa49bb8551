package org.offscope.live.virtual;

import java.util.Objects;
import java.util.Optional;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.Failure;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Units;
import org.offscope.virtual.Fault;
import org.offscope.virtual.Place;
import org.offscope.virtual.Region;
import org.offscope.virtual.source.SourceLine;

/** Turns a fault into a failure with the user's names, and words it: what happened, where, and to which variable. */
final class FaultReport {
    private FaultReport() {}

    /** For what the kernel went on from. */
    static Failure ofHazard(Fault hazard, String symbol, LaunchContext context) {
        String detail = hazard.detail() + ". The simulation ran on, which a GPU would not";
        return of(new Fault(hazard.kind(), detail, hazard.thread(), hazard.place(), null), symbol, context, false);
    }

    /** Under {@code unifiedMemory}, a host pointer faults only where the host has no memory either. */
    static Failure of(Fault fault, String symbol, LaunchContext context, boolean unifiedMemory) {
        boolean wild = unifiedMemory && fault.kind() == Fault.Kind.HOST_POINTER;
        Fault.Access access = fault.access();
        Region near = access == null ? null : access.near();
        int event = Events.NONE;
        if (near != null) {
            event = context.latestHolding(Column.DEVICE_ADDRESS, near.address());
        } else if (access != null && fault.kind() == Fault.Kind.HOST_POINTER) {
            event = context.latestHolding(Column.HOST_ADDRESS, access.address());
        }
        String mapped = event == Events.NONE ? null : context.trace().nameOf(event);
        String variable = near != null && !near.name().isEmpty() ? Place.labelOf(near.name()) : mapped;
        String cause = access == null
                ? fault.detail()
                : "a %s of %d bytes at 0x%x".formatted(fault.detail(), access.bytes(), access.address());
        if (access != null && near != null) {
            long host = event == Events.NONE
                    ? Events.ABSENT
                    : context.trace().events().get(Column.HOST_ADDRESS, event);
            String unnamed =
                    host == Events.ABSENT ? near.kind().title() : "the buffer mapped from " + Units.address(host);
            cause += ", " + position(access, near, Objects.requireNonNullElse(variable, unnamed));
        } else if (wild) {
            cause += ", where the host has no memory";
        } else if (fault.kind() == Fault.Kind.HOST_POINTER) {
            cause += (variable == null ? ", which is host memory" : ", which is in the host's copy of " + variable)
                    + "; map what the pointer points to in this construct";
        }
        Optional<String> lack = context.trace()
                .captureOf(context.event())
                .flatMap(capture -> CapturedLaunch.lack(capture, fault, mapped != null));
        if (lack.isPresent()) {
            return of(
                    new Fault(Fault.Kind.UNSUPPORTED, lack.get(), fault.thread(), fault.place(), null),
                    symbol,
                    context,
                    false);
        }
        Fault.Kind kind = wild ? Fault.Kind.WILD_POINTER : fault.kind();
        SourceLine line = fault.place().source();
        return new Failure(
                Failure.Kind.valueOf(kind.name()),
                Failure.Reporter.VIRTUAL_DEVICE,
                "%s in kernel %s (simulated), %s, %s: %s."
                        .formatted(
                                kind.title(),
                                context.launch(symbol).kernel().label(),
                                fault.thread().label(),
                                fault.place().where(),
                                cause),
                symbol,
                new Failure.KernelThread(fault.thread().block(), fault.thread().thread()),
                access == null ? null : new Failure.Range(access.address(), access.bytes()),
                near == null ? null : new Failure.Range(near.address(), near.bytes()),
                variable,
                line == null ? null : new SourceLocation(line.file(), line.line(), 0));
    }

    private static String position(Fault.Access access, Region near, String name) {
        long offset = access.address() - near.address();
        String sized = "%s (%d bytes)".formatted(name, near.bytes());
        if (near.released()) {
            return "at offset %d of %s, which is no longer on the device".formatted(offset, sized);
        } else if (offset < 0) {
            return -offset + " bytes before " + sized;
        } else if (offset >= near.bytes()) {
            return (offset == near.bytes() ? "just" : (offset - near.bytes()) + " bytes") + " past the end of " + sized;
        }
        return "at offset " + offset + " of " + sized;
    }
}
