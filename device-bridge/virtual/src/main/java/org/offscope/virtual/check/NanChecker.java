package org.offscope.virtual.check;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.offscope.virtual.Place;
import org.offscope.virtual.Region;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.AddressSpace;

/** Finds the first NaN that a kernel stores in a buffer, unless it was given one or has one as a constant. */
final class NanChecker implements Checker {
    private static final int MOST_STEPS_BACK = 4096;

    private final CheckedLaunch launch;

    /** The buffers that this launch has read reals from, with the size of those; 0 where a load has no type. */
    private final IdentityHashMap<Shadow, Integer> inputs = new IdentityHashMap<>();

    private boolean wasGivenOne;

    NanChecker(CheckedLaunch launch) {
        this.launch = launch;
    }

    @Override
    public void check(
            Wave wave, Flow flow, Access access, Shadow shadow, long lanes, long[] addresses, long offset, int bytes) {
        boolean isUntyped = flow.slotBytes != 0;
        if ((flow.realBytes == 0 && !(isUntyped && access == Access.LOAD))
                || flow.realBytes > bytes
                || !launch.sanitizer.wantsNan
                || wasGivenOne
                || shadow.base == AddressSpace.SHARED) {
            return;
        }
        if (access == Access.LOAD) {
            inputs.putIfAbsent(shadow, flow.realBytes);
            return;
        }
        for (int part = 0; part < bytes && launch.sanitizer.wantsNan; part += flow.realBytes) {
            checkStore(wave, shadow, lanes, addresses, offset + part, flow.realBytes, isUntyped);
        }
    }

    private void checkStore(
            Wave wave, Shadow shadow, long lanes, long[] addresses, long offset, int bytes, boolean isUntyped) {
        int slot = CheckedLaunch.storedSlot(wave, offset, bytes);
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            long bits = CheckedLaunch.valueOf(wave, slot, lane);
            if ((isUntyped ? isFreshNan(bits, bytes) : isNan(bits, bytes))
                    && shadow.memory.region().kind() != Region.Kind.HEAP) {
                found(wave, lane, slot, addresses[lane] + offset, bytes);
                return;
            }
        }
    }

    private static boolean isNan(long bits, int bytes) {
        return bytes == Float.BYTES
                ? Float.isNaN(Float.intBitsToFloat((int) bits))
                : Double.isNaN(Double.longBitsToDouble(bits));
    }

    /** One as arithmetic makes it, which few whole numbers look like. */
    private static boolean isFreshNan(long bits, int bytes) {
        return bytes == Float.BYTES
                ? (int) bits << 1 == Float.floatToIntBits(Float.NaN) << 1
                : bits << 1 == Double.doubleToLongBits(Double.NaN) << 1;
    }

    private static boolean holdsNan(MemorySegment memory, int bytes, boolean isUntyped) {
        return LongStream.range(0, memory.byteSize() / bytes)
                .map(i -> bytes == Float.BYTES
                        ? memory.get(JAVA_INT_UNALIGNED, i * bytes)
                        : memory.get(JAVA_LONG_UNALIGNED, i * bytes))
                .anyMatch(bits -> isUntyped ? isFreshNan(bits, bytes) : isNan(bits, bytes));
    }

    private void found(Wave wave, int lane, int slot, long address, int bytes) {
        long bits = CheckedLaunch.valueOf(wave, slot, lane);
        long ofSource = bytes == Float.BYTES ? Float.floatToIntBits(Float.NaN) : Double.doubleToLongBits(Double.NaN);
        boolean isAsWritten = (bits ^ ofSource) << -(bytes * Byte.SIZE) == 0;
        wasGivenOne = (isAsWritten
                        && (wave.frame().code.hasConstant(bits, bytes)
                                || holdsNan(launch.launch.arguments(), bytes, false)))
                || inputs.entrySet().stream()
                        .anyMatch(each -> !each.getKey().memory.isReleased()
                                && holdsNan(
                                        each.getKey().memory.contents(),
                                        each.getValue() == 0 ? bytes : each.getValue(),
                                        each.getValue() == 0));
        if (!wasGivenOne) {
            launch.sanitizer.wantsNan = false;
            Issue.Access store = CheckedLaunch.accessOf(wave, lane, Issue.Action.WRITE);
            Place made = madeAt(wave, lane, slot, wave.pc() - 1, bytes);
            launch.report(
                    new Issue(
                            Issue.Kind.NAN,
                            store,
                            made.source() == null ? null : new Issue.Access(store.thread(), made, Issue.Action.COMPUTE),
                            address,
                            bytes,
                            null,
                            false),
                    wave.frame().code,
                    wave.pc() - 1,
                    wave,
                    lane);
        }
    }

    /** Goes back through the function's text, from register to register and through its variables, for as long as they hold a NaN. */
    private static Place madeAt(Wave wave, int lane, int stored, int from, int bytes) {
        Frame frame = wave.frame();
        int slot = stored;
        int variable = -1;
        int made = from;
        for (int at = from - 1; at >= Math.max(0, from - MOST_STEPS_BACK) && (slot >= 0 || variable >= 0); at--) {
            Flow flow = frame.code.flowAt(at);
            int wanted = slot;
            if (variable >= 0
                    ? flow.kind == Flow.Kind.STORE && flow.frameOffset == variable
                    : IntStream.of(flow.targets).anyMatch(target -> target == wanted)) {
                made = flow.kind == Flow.Kind.COMPUTE || flow.kind == Flow.Kind.CALL || flow.kind == Flow.Kind.SELECT
                        ? at
                        : made;
                variable = flow.kind == Flow.Kind.LOAD ? flow.frameOffset : -1;
                slot = IntStream.of(flow.sources)
                        .filter(source -> isNan(CheckedLaunch.valueOf(wave, source, lane), bytes))
                        .findFirst()
                        .orElse(-1);
            }
        }
        return Objects.requireNonNullElse(frame.code.usersPlaceAt(made), frame.code.placeAt(made));
    }
}
