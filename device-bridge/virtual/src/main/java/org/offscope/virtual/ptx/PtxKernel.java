package org.offscope.virtual.ptx;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.offscope.image.ptx.Declaration;
import org.offscope.virtual.Kernel;
import org.offscope.virtual.Launch;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.exec.Grid;
import org.offscope.virtual.exec.LoadedImage;
import org.offscope.virtual.memory.AddressSpace;

/** A kernel, whose arguments each lie at the next offset that fits their alignment. */
record PtxKernel(Routine routine) implements LoadedImage.Entry {
    @Override
    public String symbol() {
        return routine.function.name();
    }

    @Override
    public List<Kernel.Parameter> parameters() {
        List<Kernel.Parameter> parameters = new ArrayList<>();
        int end = 0;
        for (Declaration parameter : routine.function.parameters()) {
            parameters.add(new Kernel.Parameter(parameter.alignedFrom(end), parameter.bytes()));
            end = parameter.alignedFrom(end) + parameter.bytes();
        }
        return parameters;
    }

    @Override
    public int argumentBytes() {
        return parameters().stream()
                .mapToInt(each -> each.offset() + each.bytes())
                .max()
                .orElse(0);
    }

    @Override
    public int maxThreads() {
        return routine.function.maxThreads();
    }

    @Override
    public Grid grid(Launch launch, AddressSpace memory, long stackLimit, boolean independentLanes) {
        PtxCode code = routine.code();
        return new Grid(
                code,
                launch.grid(),
                launch.block(),
                FrameLayout.LANES,
                routine.image.sharedBytes() + launch.dynamicSharedBytes(),
                launch.dynamicSharedBytes(),
                code.starting(launch.arguments()),
                memory,
                stackLimit,
                independentLanes ? Grid.Pace.EACH_LANE : Grid.Pace.STRANDS);
    }

    @Override
    public OptionalInt indentionLevel(Block block) {
        Long counter = TraceDepthRepair.counterOf(routine);
        return counter == null
                ? OptionalInt.empty()
                : OptionalInt.of((int) SharedValues.load(block, counter, Integer.BYTES));
    }
}
