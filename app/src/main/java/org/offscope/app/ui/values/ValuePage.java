package org.offscope.app.ui.values;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.offscope.live.Mapping;
import org.offscope.live.Mapping.Side;
import org.offscope.live.ValueType;

/** A stretch of a buffer's two copies, read as one type and compared. Made off the FX thread; then never changed. */
final class ValuePage {
    private final Mapping mapping;
    private final ValueType type;
    private final long first;
    private final byte @Nullable [] host;
    private final byte[] device;
    private final BitSet differing = new BitSet();
    private final BitSet notNumbers = new BitSet();
    private double lowest = Double.POSITIVE_INFINITY;
    private double highest = Double.NEGATIVE_INFINITY;

    /** {@code first} is the index of the element that the bytes start with. A replay has no {@code host} copy. */
    ValuePage(Mapping mapping, ValueType type, long first, byte @Nullable [] host, byte[] device) {
        this.mapping = mapping;
        this.type = type;
        this.first = first;
        this.host = host;
        this.device = device;
        for (int i = 0; i < size(); i++) {
            int from = i * type.bytes();
            // By bits, so that equal NaNs are the same and the two zeros are not.
            differing.set(
                    i,
                    host != null && !Arrays.equals(host, from, from + type.bytes(), device, from, from + type.bytes()));
            measure(i, value(Side.HOST, i));
            measure(i, value(Side.DEVICE, i));
        }
    }

    private void measure(int index, double value) {
        if (Double.isNaN(value)) {
            notNumbers.set(index);
        } else if (Double.isFinite(value)) {
            lowest = Math.min(lowest, value);
            highest = Math.max(highest, value);
        }
    }

    Mapping mapping() {
        return mapping;
    }

    ValueType type() {
        return type;
    }

    long first() {
        return first;
    }

    int size() {
        return device.length / type.bytes();
    }

    double value(Side side, int index) {
        return type.toDouble(bytes(side), index);
    }

    String text(Side side, int index) {
        return type.format(bytes(side), index);
    }

    boolean has(Side side) {
        return side == Side.DEVICE || host != null;
    }

    /** The device's bytes stand in for a copy that is not there. */
    byte[] bytes(Side side) {
        return side == Side.HOST && host != null ? host : device;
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
