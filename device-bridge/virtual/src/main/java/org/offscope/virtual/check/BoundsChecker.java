package org.offscope.virtual.check;

import org.jspecify.annotations.Nullable;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.Allocation;

/** Finds an index that leads from one local or shared variable into another. Only unoptimised code keeps the pointer that it was added to. */
final class BoundsChecker implements Observer {
    private final CheckedLaunch launch;

    BoundsChecker(CheckedLaunch launch) {
        this.launch = launch;
    }

    @Override
    public void accessed(Wave wave, Access access, @Nullable Allocation in, long[] addresses, long offset, int bytes) {
        Code code = wave.frame().code;
        if (!launch.image.of(code).isDescribed()) {
            return;
        }
        Flow flow = CheckedLaunch.flowOf(wave);
        Issue.Named variable = null;
        long pointer = 0;
        for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            long own = in == null ? Accesses.localAddress(wave, lane) : 0;
            long base = CheckedLaunch.valueOf(wave, flow.pointer, lane);
            if (rest == wave.mask || base - own != pointer) {
                pointer = base - own;
                Issue.Named found = launch.variableAt(wave, lane, base);
                variable = found == null
                        ? null
                        : new Issue.Named(found.name(), found.type(), found.address() - own, found.bytes());
            }
            long within = variable == null ? 0 : addresses[lane] + offset - own - variable.address();
            // A pointer to the start of one variable may be meant as the end of the one before.
            boolean isFromEnd = within < 0 && variable != null && pointer == variable.address() && flow.isPointerLoaded;
            if (variable != null && !isFromEnd && (within < 0 || within > variable.bytes() - bytes)) {
                launch.report(
                        new Issue(
                                Issue.Kind.OUTSIDE_VARIABLE,
                                CheckedLaunch.accessOf(
                                        wave, lane, access == Access.LOAD ? Issue.Action.READ : Issue.Action.WRITE),
                                null,
                                addresses[lane] + offset,
                                bytes,
                                new Issue.Named(
                                        variable.name(), variable.type(), variable.address() + own, variable.bytes()),
                                false),
                        code,
                        wave.pc() - 1,
                        wave,
                        lane);
                launch.sanitizer.wantsNan = false;
                return;
            }
        }
    }
}
