package org.offscope.image;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How many warps of a kernel fit on one compute unit at a time, inferred from its resources and the vendors' published limits. A launch's dynamic shared memory is not counted.
 *
 * @param warps those that fit, which AMD calls wavefronts
 * @param mostWarps those that the unit can hold
 * @param limit the resource that keeps more from fitting; null if that is the size of the blocks, or nothing
 */
public record Occupancy(int warps, int mostWarps, @Nullable Resource limit) {
    private static final int KIB = 1024;
    private static final int PARTITIONS = 4;

    /** A unit has four partitions, or SIMDs, each with {@code registers} for a lane, which it hands out in multiples of {@code granule}. */
    private record Unit(
            int lanes, int warps, int blocks, int registers, int granule, int sharedBytes, int reservedBytes) {}

    private static @Nullable Unit unitOf(String processor) {
        return switch (processor.replaceFirst("^(sm_\\d+)[af]$", "$1")) {
            case "sm_60" -> new Unit(32, 64, 32, 512, 8, 64 * KIB, 0);
            case "sm_61", "sm_70" -> new Unit(32, 64, 32, 512, 8, 96 * KIB, 0);
            case "sm_75" -> new Unit(32, 32, 16, 512, 8, 64 * KIB, 0);
            case "sm_80" -> new Unit(32, 64, 32, 512, 8, 164 * KIB, KIB);
            case "sm_86" -> new Unit(32, 48, 16, 512, 8, 100 * KIB, KIB);
            case "sm_89" -> new Unit(32, 48, 24, 512, 8, 100 * KIB, KIB);
            case "sm_90", "sm_100" -> new Unit(32, 64, 32, 512, 8, 228 * KIB, KIB);
            case "gfx900", "gfx906", "gfx908" -> new Unit(64, 40, 40, 256, 4, 64 * KIB, 0);
            case "gfx90a", "gfx940", "gfx941", "gfx942" -> new Unit(64, 32, 32, 512, 8, 64 * KIB, 0);
            default -> null;
        };
    }

    /** For blocks of so many threads. Empty for a processor whose limits are not known here, and for code that is not compiled yet. */
    public static Optional<Occupancy> of(Target target, Resources resources, int threads) {
        Unit unit = unitOf(target.arch());
        Resource vector = target.isAmd() ? Resource.VGPRS : Resource.REGISTERS;
        if (unit == null || threads <= 0 || resources.get(vector).isEmpty()) {
            return Optional.empty();
        }
        int inBlock = Math.ceilDiv(threads, unit.lanes);
        long registers = Math.ceilDiv(Math.max(1, resources.get(vector).orElse(0)), unit.granule) * unit.granule;
        long scalar = resources.get(Resource.SGPRS).orElse(0);
        Map<Resource, Long> allowed = new EnumMap<>(Resource.class);
        allowed.put(vector, PARTITIONS * (unit.registers / registers) / inBlock);
        allowed.put(
                Resource.SGPRS,
                scalar <= 80 ? Long.MAX_VALUE : PARTITIONS * (scalar <= 88 ? 9L : scalar <= 100 ? 8 : 7) / inBlock);
        allowed.put(
                Resource.SHARED_BYTES,
                unit.sharedBytes
                        / Math.max(1, resources.get(Resource.SHARED_BYTES).orElse(0) + unit.reservedBytes));
        Map.Entry<Resource, Long> least = Collections.min(allowed.entrySet(), Map.Entry.comparingByValue());
        int byShape = Math.min(unit.blocks, unit.warps / inBlock);
        return Optional.of(new Occupancy(
                (int) Math.min(byShape, least.getValue()) * inBlock,
                unit.warps,
                least.getValue() < byShape ? least.getKey() : null));
    }
}
