package org.offscope.image.openmp;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.Global;
import org.offscope.image.Kernarg;
import org.offscope.image.KernelName;
import org.offscope.image.Resources;
import org.offscope.image.Target;
import org.offscope.image.io.Bytes;

/**
 * What a format's reader finds, before OpenMP's conventions are applied.
 *
 * @param variableTable the program's variables where the image lists them, as GCC's do; otherwise null
 */
public record RawImage(
        Target target,
        Bytes bytes,
        List<String> producers,
        List<Entry> entries,
        Variables variables,
        @Nullable List<Global> variableTable) {
    /** A kernel by the format's own list. */
    public record Entry(String symbol, @Nullable Kernarg kernarg, Resources resources) {}

    /** Whether any kernel is one of LLVM's target regions. */
    public boolean hasLlvmRegion() {
        for (Entry entry : entries) {
            if (KernelName.parse(entry.symbol()).isLlvmRegion()) {
                return true;
            }
        }
        return false;
    }
}
