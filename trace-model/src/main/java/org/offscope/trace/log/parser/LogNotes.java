package org.offscope.trace.log.parser;

/** The notices that logs can get. */
public final class LogNotes {

    /** The notice of a trace that has a runaway indent. */
    public static final String RUNAWAY_NOTICE =
            "The function trace has a runaway indent: the device runtimes of LLVM 14"
                    + " to 16 let their depth counter wrap in __kmpc_target_init, and then print 4,294,967,295 indents before"
                    + " the next call. Rebuild the device runtime without that reset, or turn function tracing off.";

    /** The notice of a log whose lines show that several host threads wrote at once. */
    public static final String TORN_NOTICE =
            "Host threads wrote at the same time and tore lines. The totals hold, but an"
                    + " event may be shown under the wrong region or device.";

    static final String TRIMMED_NOTICE =
            "Some lines have dots in place of their values. Their copies are counted, perhaps without sizes, and the checks that need every line were left out.";

    static final String UNCOUNTED_REGIONS =
            "Many target regions have no launch line, although others have, and are not counted as"
                    + " launches. If the file joins runs with different LIBOMPTARGET_INFO masks, split it.";

    /** What to do about text that tells of no offloading. */
    public static final String HOW_TO_LOG = "run the program with LIBOMPTARGET_INFO=-1 (LLVM, ROCm), GCN_DEBUG=1 or"
            + " GOMP_DEBUG=1 (GCC), LIBOMPTARGET_DEBUG=1 (Intel), CRAY_ACC_DEBUG=2 (Cray) or NVCOMPILER_ACC_NOTIFY=3"
            + " (NVIDIA), and keep its standard error.";

    private LogNotes() {}

    /** The notice for a text in which no runtime said anything. */
    public static String noOffloadOutput(String name) {
        return name + " holds no offload output; " + HOW_TO_LOG;
    }
}
