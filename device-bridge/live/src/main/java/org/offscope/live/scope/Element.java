package org.offscope.live.scope;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.offscope.live.DebuggerException;
import org.offscope.live.Mapping;
import org.offscope.live.expression.Located;

/**
 * Some bytes of a variable, followed from launch to launch. Mapped memory is known by its place on the host, as each mapping of it lies elsewhere on the device.
 *
 * @param origin the mapping that it was found in; null for memory that is on the device alone, or shared with the host
 */
public record Element(Located located, @Nullable Mapping origin) {
    public static Element of(Located located, LaunchScope scope) throws DebuggerException {
        long address = located.address();
        return new Element(
                located,
                scope.mappings().stream()
                        .filter(mapping -> !mapping.isShared()
                                && address >= mapping.deviceAddress()
                                && address - mapping.deviceAddress() < mapping.bytes())
                        .findFirst()
                        .orElse(null));
    }

    /** Empty if it is not mapped. */
    public OptionalLong addressIn(List<Mapping> mappings) {
        return origin == null
                ? OptionalLong.of(located.address())
                : Mapping.onDevice(
                        mappings.stream()
                                .filter(each -> mayBeTheSame(origin, each))
                                .toList(),
                        origin.hostAddress() + located.address() - origin.deviceAddress());
    }

    /** The host's stack has other variables at one address as time goes by. Sections of one array can have any names and bounds. */
    private static boolean mayBeTheSame(Mapping one, Mapping other) {
        return Mapping.baseName(one.label()).equals(Mapping.baseName(other.label()))
                || (one.hostAddress() == other.hostAddress() && one.bytes() == other.bytes())
                || (mayBeSection(one) && mayBeSection(other));
    }

    private static boolean mayBeSection(Mapping mapping) {
        return mapping.name() == null || !Mapping.baseName(mapping.label()).equals(mapping.label());
    }
}
