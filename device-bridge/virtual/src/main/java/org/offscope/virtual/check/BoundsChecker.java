package org.offscope.virtual.check;

import java.util.stream.IntStream;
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
        long[] pointers = wave.registers[CheckedLaunch.flowOf(wave).pointer];
        Issue.Named variable = null;
        long pointer = 0;
        for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            long own = in == null ? Accesses.localAddress(wave, lane) : 0;
            if (rest == wave.mask || pointers[lane] - own != pointer) {
                pointer = pointers[lane] - own;
                Issue.Named found = launch.variableAt(wave, lane, pointers[lane]);
                variable = found == null
                        ? null
                        : new Issue.Named(found.name(), found.type(), found.address() - own, found.bytes());
            }
            long within = variable == null ? 0 : addresses[lane] + offset - own - variable.address();
            // A pointer to the start of one variable may be meant as the end of the one before.
            boolean isFromEnd = within < 0 && variable != null && pointer == variable.address() && isLoaded(wave);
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

    /** Whether the pointer came from a variable or a call, rather than being the array itself. */
    private static boolean isLoaded(Wave wave) {
        int pointer = CheckedLaunch.flowOf(wave).pointer;
        return IntStream.range(0, wave.pc())
                .mapToObj(wave.frame().code::flowAt)
                .filter(flow -> IntStream.of(flow.targets).anyMatch(target -> target == pointer))
                .anyMatch(flow -> flow.kind == Flow.Kind.LOAD || flow.kind == Flow.Kind.ASSEMBLE);
    }
}
