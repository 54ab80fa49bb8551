package org.offscope.live.virtual;

import org.offscope.trace.TracedKernel;
import org.offscope.virtual.Fault;
import org.offscope.virtual.Place;
import org.offscope.virtual.Region;

/** Words a fault: what happened, in which kernel, thread and line, and to which variable. */
final class FaultText {
    private FaultText() {}

    static String of(Fault fault, TracedKernel kernel, BufferNames names) {
        Fault.Access access = fault.access();
        String cause = access == null
                ? fault.detail()
                : "a %s of %d bytes at 0x%x%s"
                        .formatted(
                                fault.detail(), access.bytes(), access.address(), meaning(fault.kind(), access, names));
        return "%s in kernel %s (simulated), %s, %s: %s."
                .formatted(
                        fault.kind().title(),
                        kernel.label(),
                        fault.thread().label(),
                        fault.place().where(),
                        cause);
    }

    private static String meaning(Fault.Kind kind, Fault.Access access, BufferNames names) {
        Region near = access.near();
        if (near != null) {
            return ", " + position(access, near, nameOf(near, names));
        }
        if (kind != Fault.Kind.HOST_POINTER) {
            return "";
        }
        String name = names.ofHostAddress(access.address());
        return (name == null ? ", which is host memory" : ", which is in the host's copy of " + name)
                + "; map what the pointer points to in this construct";
    }

    private static String position(Fault.Access access, Region near, String name) {
        long offset = access.address() - near.address();
        String sized = "%s (%d bytes)".formatted(name, near.bytes());
        if (near.released()) {
            return "at offset %d of %s, which is no longer on the device".formatted(offset, sized);
        }
        if (offset < 0) {
            return -offset + " bytes before " + sized;
        }
        if (offset >= near.bytes()) {
            return offset == near.bytes()
                    ? "just past the end of " + sized
                    : (offset - near.bytes()) + " bytes past the end of " + sized;
        }
        return "at offset " + offset + " of " + sized;
    }

    private static String nameOf(Region region, BufferNames names) {
        String name = region.name().isEmpty() ? names.ofDeviceBuffer(region.address()) : Place.labelOf(region.name());
        if (name == null) {
            return region.kind().title();
        }
        return name.startsWith("0x") ? "the buffer mapped from " + name : name;
    }
}
