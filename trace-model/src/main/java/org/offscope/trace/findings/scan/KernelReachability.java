package org.offscope.trace.findings.scan;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.MapType;
import org.offscope.trace.memory.Mapping;
import org.offscope.trace.memory.MappingReplay;

/** Follows which mappings a recording's kernels were given a way to. */
record KernelReachability(RuleContext context, MappingReplay replay) {
    /** The mapping that an item lies in, if it exists already. */
    @Nullable
    MappingLifetime request(int item, RankState rank) {
        MapType type = context.typeOf(item);
        MappingLifetime lifetime = type.has(MapType.LITERAL) ? null : at(item, rank);
        rank.kernelsReachOnlyArguments &= !type.has(MapType.POINTER_AND_OBJECT);
        if (lifetime != null && type.has(MapType.RETURN_ADDRESS)) {
            lifetime.exposed = true;
        }
        return lifetime;
    }

    /** Marks what a kernel's arguments point into. */
    void launch(int launch, RankState rank) {
        if (!rank.kernelsReachOnlyArguments) {
            return;
        }
        for (int item : context.itemsOf(context.events.id(Column.PARENT, launch))) {
            MapType type = context.typeOf(item);
            if (type.has(MapType.LITERAL | MapType.PRIVATE)) {
                rank.kernelsReachOnlyArguments &= !type.has(MapType.PRIVATE) && !mayBeAddress(item);
            } else if (type.has(MapType.KERNEL_PARAMETER)) {
                Optional.ofNullable(at(item, rank)).ifPresent(lifetime -> lifetime.passed = true);
            }
        }
    }

    /** A device address may hide in any value that is as wide as a pointer and lies where one could. */
    private boolean mayBeAddress(int item) {
        long value = context.events.get(Column.HOST_ADDRESS, item);
        return context.events.get(Column.BYTES, item) == Long.BYTES && value >>> 32 != 0 && value >>> 47 == 0;
    }

    private @Nullable MappingLifetime at(int item, RankState rank) {
        Mapping mapping = replay.mappingOf(item);
        return mapping == null ? null : rank.lifetimes.get(mapping.origin());
    }
}
