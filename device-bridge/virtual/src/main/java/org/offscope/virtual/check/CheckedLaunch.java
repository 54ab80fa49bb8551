package org.offscope.virtual.check;

import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Place;
import org.offscope.virtual.Region;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.Interruption;
import org.offscope.virtual.exec.Strand;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.inspect.SourceMap;
import org.offscope.virtual.inspect.StackFrame;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;

/** What the checkers of one launch share. */
final class CheckedLaunch {
    final Sanitizer sanitizer;
    final Launch launch;
    final RuntimeMemory runtime;
    final Reporter reporter;
    final SourceMap image;

    private final ObjIntConsumer<Wave> stopping;
    private boolean isToStop;

    CheckedLaunch(
            Sanitizer sanitizer,
            Launch launch,
            RuntimeMemory runtime,
            Reporter reporter,
            ObjIntConsumer<Wave> stopping) {
        this.sanitizer = sanitizer;
        this.launch = launch;
        this.runtime = runtime;
        this.reporter = reporter;
        this.stopping = stopping;
        image = launch.kernel().program().sourceMap();
    }

    /** Null if the memory at that address of it is the runtime's own. */
    @Nullable
    Shadow shadowOf(Allocation in, long address, Wave wave) {
        Shadow shadow = in.shadow instanceof Shadow known
                ? known
                : new Shadow(in, in.region().kind() != Region.Kind.HEAP || !isUsersCode(wave));
        if (in.address == AddressSpace.SHARED) {
            return runtime.ownsShared(address) ? null : shadow;
        }
        if (shadow.isExempt == null) {
            Region region = in.region();
            shadow.isExempt = switch (region.kind()) {
                case BUFFER ->
                    launch.kernel().program().memory().isOnDevice(region.address())
                            && ((runtime.isGcc || runtime.hasHeapBuffer)
                                    ? !reporter.wasAskedFor(region)
                                    : !reporter.isUsers(region));
                case VARIABLE -> runtime.isGcc ? !reporter.isDeclared(region) : RuntimeMemory.isOwn(region.name());
                case CODE -> true;
                default -> runtime.isGcc;
            };
        }
        return shadow.isExempt ? null : shadow;
    }

    private static boolean isUsersCode(Wave wave) {
        return wave.frame().code.sourceAt(wave.pc() - 1) != null;
    }

    static Flow flowOf(Wave wave) {
        return wave.frame().code.flowAt(wave.pc() - 1);
    }

    static Place placeOf(Wave wave) {
        return new Strand(wave.frame(), wave.pc() - 1, wave.mask).usersPlace();
    }

    static Issue.Access accessOf(Wave wave, int lane, Issue.Action action) {
        return new Issue.Access(new ThreadId(wave.block.index(), wave.thread(lane)), placeOf(wave), action);
    }

    static long valueOf(Wave wave, int slot, int lane) {
        return wave.frame().code.value(wave, wave.frame(), slot, lane);
    }

    /** The first register of what the present instruction stores at an offset in its vector. */
    static int storedSlot(Wave wave, long offset, int bytes) {
        Flow flow = flowOf(wave);
        return flow.slotsAt(flow.sources, offset, bytes)[0];
    }

    boolean wasReported(Issue.Kind kind, Code code, int index) {
        return sanitizer.reported.contains(List.of(kind, code, index));
    }

    /** Reports the first issue of its kind for an instruction. The lane is the one that is to stop. */
    void report(Issue issue, Code code, int index, Wave wave, int lane) {
        if (sanitizer.reported.add(List.of(issue.kind(), code, index))
                && reporter.found(issue, StackFrame.stack(image, wave, lane, wave.frame(), wave.pc() - 1, false))) {
            stopping.accept(wave, lane);
            isToStop = true;
        }
    }

    /** Call it where the instruction has done nothing yet, and no checker is halfway. */
    void stopIfAsked() {
        if (isToStop) {
            isToStop = false;
            throw Interruption.stop();
        }
    }

    /** The local or shared variable that has a byte, if that is known. */
    Issue.@Nullable Named variableAt(Wave wave, int lane, long address) {
        Map.Entry<Long, Region> shared = runtime.usersShared.floorEntry(address);
        if (shared != null && shared.getValue().holds(address, 1)) {
            return new Issue.Named(
                    shared.getValue().name(),
                    null,
                    shared.getKey(),
                    shared.getValue().bytes());
        }
        long start = Accesses.localAddress(wave, lane);
        for (Frame frame = wave.frame(); frame != null && address - start < frame.localTop(); frame = frame.caller()) {
            long base = start + frame.localBase();
            if (address >= base) {
                return image.of(frame.code)
                        .variableAt(address - base)
                        .map(each -> new Issue.Named(
                                each.getValue().name(),
                                each.getValue().type(),
                                base + each.getKey(),
                                each.getValue().type().bytes()))
                        .orElse(null);
            }
        }
        return null;
    }
}
