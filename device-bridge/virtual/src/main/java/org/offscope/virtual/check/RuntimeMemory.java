package org.offscope.virtual.check;

import java.util.BitSet;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.offscope.virtual.Region;
import org.offscope.virtual.exec.LoadedImage;
import org.offscope.virtual.memory.AddressSpace;

/** Tells the device runtime's variables from the user's. The runtime orders its accesses in ways of its own, and optimised code has it inlined, so only addresses tell. */
final class RuntimeMemory {
    private static final Pattern OWN = Pattern.compile(
            "_ZN4(ompx|_OMP).*|_?_(omp|openmp|kmpc|gomp|nvptx)_.*|(gomp|nvptx|omptarget)_.*|_ZZ.*__kmpc_.*|.*(ThreadDST|IsSPMDMode|KernelEnvironmentPtr|KernelLaunchEnvironmentPtr|SharedMemVariableSharingSpace|_GLOBAL__N_1\\d+(IterCnt|Cnt)|_ZL\\d+(IterCnt|Cnt)).*|.*_decl_tgt_ref_ptr");

    /** It holds the user's variables, and has no values before they do. */
    private static final String SHARED_STACK = "SharedMemorySmartStack";

    final NavigableMap<Long, Region> usersShared = new TreeMap<>();

    /** GCC's runtime has all of shared memory and the heap, and runs each of OpenMP's threads in all lanes of a warp. */
    final boolean isGcc;

    /** Whether the host gives the runtime a buffer for its heap, as LLVM does for AMD. */
    final boolean hasHeapBuffer;

    final int lanes;

    private final BitSet ownShared = new BitSet();
    private final BitSet leadsToHeap = new BitSet();

    RuntimeMemory(LoadedImage image) {
        isGcc = image.symbols().keySet().stream().anyMatch(symbol -> symbol.contains("$_omp_fn$"));
        lanes = image.lanes();
        hasHeapBuffer = lanes == Long.SIZE;
        for (Region each : image.sharedVariables()) {
            int start = (int) (each.address() - AddressSpace.SHARED);
            boolean isStack = each.name().contains(SHARED_STACK);
            ownShared.set(start, start + (int) each.bytes(), isOwn(each.name()) && !isStack);
            leadsToHeap.set(start, start + (int) each.bytes(), each.name().matches(".*Thread(States|DST).*"));
            if (!isOwn(each.name()) && !isStack) {
                usersShared.put(each.address(), each);
            }
        }
    }

    static boolean isOwn(String symbol) {
        return symbol.isEmpty() || OWN.matcher(symbol).matches();
    }

    boolean ownsShared(long address) {
        return isGcc || ownShared.get((int) (address - AddressSpace.SHARED));
    }

    /** Whether what a pointer there leads to is the runtime's too. */
    boolean leadsToHeap(long address) {
        return leadsToHeap.get((int) (address - AddressSpace.SHARED));
    }
}
