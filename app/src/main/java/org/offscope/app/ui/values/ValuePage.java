package org.offscope.app.ui.values;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DataType;
import org.offscope.live.Mapping;
import org.offscope.live.Mapping.Side;
import org.offscope.live.expression.Part;

/** A stretch of a buffer on the device, and what it is compared with. Made off the FX thread; then never changed. */
final class ValuePage {
    private final Layout layout;
    private final long first;
    private final boolean isSaved;
    private final byte @Nullable [] reference;
    private final byte[] device;
    private final double[] values;
    private final double[] references;
    private final BitSet differing = new BitSet();
    private final BitSet notNumbers = new BitSet();
    private double lowest = Double.POSITIVE_INFINITY;
    private double highest = Double.NEGATIVE_INFINITY;
    private double largestDifference;

    /**
     * {@code first} is the index of the number that the bytes start with. The {@code reference} is the host's copy or, with {@code isSaved}, the
     * device's before the launch; there may be none. Pointers are alike if they are as far apart as the two copies of one of the {@code mappings}.
     */
    ValuePage(
            Layout layout,
            long first,
            boolean isSaved,
            byte @Nullable [] reference,
            byte[] device,
            List<Mapping> mappings) {
        this.layout = layout;
        this.first = first;
        this.isSaved = isSaved;
        this.reference = reference;
        this.device = device;
        values = new double[device.length / layout.stride() * layout.leaves().size()];
        references = reference == null ? values : new double[values.length];
        Set<Long> distances = mappings.stream()
                .filter(_ -> !isSaved)
                .map(each -> each.deviceAddress() - each.hostAddress())
                .collect(Collectors.toSet());
        for (int i = 0; i < values.length; i++) {
            values[i] = layout.typeOf(i).toDouble(bytesOf(Side.DEVICE, i), 0);
            references[i] = layout.typeOf(i).toDouble(bytesOf(Side.HOST, i), 0);
            // By bits, so that equal NaNs are the same and the two zeros are not.
            differing.set(
                    i,
                    !Arrays.equals(bytesOf(Side.HOST, i), bytesOf(Side.DEVICE, i))
                            && !distances.contains(distanceAt((int) layout.offsetOf(i) & -Long.BYTES)));
            largestDifference = differing.get(i) && Double.isFinite(difference(i))
                    ? Math.max(largestDifference, Math.abs(difference(i)))
                    : largestDifference;
            measure(i, references[i]);
            measure(i, values[i]);
        }
    }

    private long distanceAt(int word) {
        return word + Long.BYTES > device.length
                ? Long.MIN_VALUE
                : MemorySegment.ofArray(device).get(ValueLayout.JAVA_LONG_UNALIGNED, word)
                        - MemorySegment.ofArray(bytes(Side.HOST)).get(ValueLayout.JAVA_LONG_UNALIGNED, word);
    }

    private byte[] bytesOf(Side side, int index) {
        int from = (int) layout.offsetOf(index);
        return Arrays.copyOfRange(bytes(side), from, from + layout.typeOf(index).bytes());
    }

    private void measure(int index, double value) {
        if (Double.isNaN(value)) {
            notNumbers.set(index);
        } else if (Double.isFinite(value)) {
            lowest = Math.min(lowest, value);
            highest = Math.max(highest, value);
        }
    }

    Layout layout() {
        return layout;
    }

    Mapping mapping() {
        return layout.mapping();
    }

    long first() {
        return first;
    }

    int size() {
        return values.length;
    }

    boolean isSaved() {
        return isSaved;
    }

    /** The reference counts as the host's side. */
    String title(Side side) {
        return side == Side.HOST ? (isSaved ? "Before" : "Host") : (isSaved ? "After" : "Device");
    }

    Part part(int index) {
        return layout.partOf(first + index);
    }

    double value(Side side, int index) {
        return side == Side.HOST ? references[index] : values[index];
    }

    double difference(int index) {
        return values[index] - references[index];
    }

    double largestDifference() {
        return largestDifference;
    }

    String text(Side side, int index) {
        return part(index).type() instanceof DataType.Pointer
                ? part(index).print(MemorySegment.ofArray(bytesOf(side, index)))
                : layout.typeOf(index).format(bytesOf(side, index), 0);
    }

    boolean has(Side side) {
        return side == Side.DEVICE || reference != null;
    }

    /** The device's bytes stand in for a copy that is not there. */
    byte[] bytes(Side side) {
        return side == Side.HOST && reference != null ? reference : device;
    }

    BitSet differing() {
        return differing;
    }

    /** Where either copy is a NaN. */
    BitSet notNumbers() {
        return notNumbers;
    }

    /** The smallest finite value of both copies, or 0. */
    double lowest() {
        return lowest <= highest ? lowest : 0;
    }

    double highest() {
        return lowest <= highest ? highest : 0;
    }

    /** Where a value lies between the lowest and the highest, from 0 to 1. */
    double share(double value) {
        double range = highest() / 2 - lowest() / 2; // Halved, as the whole range may not fit a double.
        return range > 0 ? Math.clamp((value / 2 - lowest() / 2) / range, 0, 1) : 0.5;
    }
}
