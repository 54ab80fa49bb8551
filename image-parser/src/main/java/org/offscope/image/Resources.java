package org.offscope.image;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalLong;

/** The resources that an image states for a kernel, in {@link Resource} order. What it does not state is absent. */
public record Resources(Map<Resource, Long> values) {
    /** For an image that states none. */
    public static final Resources NONE = new Resources(Map.of());

    public Resources {
        values = values.isEmpty() ? Map.of() : Collections.unmodifiableMap(new EnumMap<>(values));
    }

    /** The amount of one resource. */
    public OptionalLong get(Resource resource) {
        Long value = values.get(resource);
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }

    /** Registers for each thread on either vendor's GPU: vector registers on AMD. */
    public OptionalLong registers() {
        return get(values.containsKey(Resource.VGPRS) ? Resource.VGPRS : Resource.REGISTERS);
    }

    /** Scalar and vector spills together. Only AMD images state them. */
    public OptionalLong spills() {
        OptionalLong scalar = get(Resource.SGPR_SPILLS);
        OptionalLong vector = get(Resource.VGPR_SPILLS);
        return scalar.isEmpty() ? vector : OptionalLong.of(scalar.getAsLong() + vector.orElse(0));
    }
}
