package org.offscope.image.openmp;

import java.util.ArrayList;
import java.util.List;
import org.offscope.image.openmp.StructureLayout.Encoding;
import org.offscope.image.openmp.StructureLayout.Slot;

/** Every known layout, keyed by symbol and size. A new LLVM release should need only a new row. */
final class Layouts {
    static final String IDENT_FIELD = "ident";
    static final String DYNAMIC_FIELD = "dynamicEnvironment";
    static final String LOCATION_FIELD = "psource";
    static final String MODE_FIELD = "execMode";

    private static final Slot NESTED = new Slot(
            "mayUseNestedParallelism", 1, Encoding.FLAG, "Whether a parallel region may start inside another one.");
    private static final Slot MODE = new Slot(MODE_FIELD, 2, Encoding.MODE, "How the kernel's threads start.");
    private static final Slot IDENT = new Slot(
            IDENT_FIELD, 0, Encoding.POINTER, "Leads to the ident_t that names the region's place in the source.");
    private static final Slot DYNAMIC = new Slot(
            DYNAMIC_FIELD, 0, Encoding.POINTER, "Leads to the part of the environment that the kernel may write.");
    private static final Slot INDENTION = new Slot(
            "debugIndentionLevel",
            0,
            Encoding.U16,
            "The call depth of function tracing; each level prints two blanks.");

    private static final List<Slot> CONFIGURATION = List.of(
            new Slot(
                    "useGenericStateMachine",
                    0,
                    Encoding.FLAG,
                    "Whether workers wait in the runtime's own state machine, not one tailored to this kernel."),
            NESTED,
            MODE,
            new Slot("minThreads", 4, Encoding.BOUND, "The fewest threads that a block may have."),
            new Slot(
                    "maxThreads", 8, Encoding.BOUND, "The most threads for a block, from thread_limit or the default."),
            new Slot("minTeams", 12, Encoding.BOUND, "The fewest blocks, from a constant num_teams."),
            new Slot("maxTeams", 16, Encoding.BOUND, "The most blocks, from a constant num_teams."),
            new Slot(
                    "reductionDataSize",
                    20,
                    Encoding.I32,
                    "The bytes that each team adds to a reduction across teams."),
            new Slot("reductionBufferLength", 24, Encoding.I32, "How many teams' partial results the buffer holds."));

    private static final List<Slot> DEVICE = List.of(
            new Slot("debugKind", 0, Encoding.DEBUG_KIND, "The debug switches, from LIBOMPTARGET_DEVICE_RTL_DEBUG."),
            new Slot("numDevices", 4, Encoding.U32, "What omp_get_num_devices returns on the device."),
            new Slot("deviceNum", 8, Encoding.U32, "What omp_get_device_num returns on the device."),
            new Slot("dynamicMemSize", 12, Encoding.U32, "Dynamic shared bytes, from LIBOMPTARGET_SHARED_MEMORY_SIZE."),
            new Slot("clockFrequency", 16, Encoding.U64, "Ticks of the device clock in a second, for omp_get_wtime."),
            new Slot("indirectCallTable", 24, Encoding.POINTER, "Pairs host functions with their device versions."),
            new Slot("indirectCallTableSize", 32, Encoding.U64, "The number of pairs in that table."),
            new Slot("hardwareParallelism", 40, Encoding.U64, "How many warps the device can run at once."));

    /** {@code KERNEL_kernel_environment}. */
    static final List<StructureLayout> KERNEL_ENVIRONMENT = List.of(
            kernel(48, "LLVM 18 to 22", 9, IDENT.at(32), DYNAMIC.at(40)),
            kernel(40, "LLVM 18 in development, with launch bounds", 7, IDENT.at(24), DYNAMIC.at(32)),
            kernel(24, "LLVM 18 in development", 3, IDENT.at(8), DYNAMIC.at(16)));

    /** {@code KERNEL_kernel_info}. */
    static final List<StructureLayout> KERNEL_INFO =
            List.of(kernel(24, "a draft of D142569", 3, IDENT.at(8), INDENTION.at(16)));

    /** {@code KERNEL_dynamic_environment}. */
    static final List<StructureLayout> DYNAMIC_ENVIRONMENT =
            List.of(new StructureLayout(2, "LLVM 18 to 22", List.of(INDENTION)));

    /** {@code KERNEL_exec_mode}. */
    static final List<StructureLayout> EXEC_MODE =
            List.of(new StructureLayout(1, "LLVM 14 to 17", List.of(MODE.at(0))));

    /** {@code KERNEL_exec_mode}, when 0 meant SPMD. */
    static final List<StructureLayout> EXEC_MODE_LLVM_13 = List.of(
            new StructureLayout(1, "LLVM 13", List.of(new Slot(MODE_FIELD, 0, Encoding.MODE_LLVM_13, MODE.meaning()))));

    /** {@code KERNEL_nested_parallelism}. */
    static final List<StructureLayout> NESTED_PARALLELISM =
            List.of(new StructureLayout(1, "LLVM 16 and 17", List.of(NESTED.at(0))));

    /** {@code omptarget_device_environment}. */
    static final List<StructureLayout> OLD_DEVICE_ENVIRONMENT = List.of(
            new StructureLayout(
                    4,
                    "LLVM 13",
                    List.of(new Slot(
                            "debugLevel", 0, Encoding.I32, "A level, not yet bits; only a debug runtime reads it."))),
            new StructureLayout(12, "LLVM 13 and 14 in development", DEVICE.subList(0, 3)),
            new StructureLayout(16, "LLVM 14 and 15", DEVICE.subList(0, 4)));

    /** {@code __omp_rtl_device_environment}. */
    static final List<StructureLayout> DEVICE_ENVIRONMENT = List.of(
            new StructureLayout(16, "LLVM 16", DEVICE.subList(0, 4)),
            new StructureLayout(24, "between LLVM 16 and 19", DEVICE.subList(0, 5)),
            new StructureLayout(40, "between LLVM 16 and 19", DEVICE.subList(0, 7)),
            new StructureLayout(48, "LLVM 19 and later", DEVICE));

    /** The source location that every runtime call takes. */
    static final StructureLayout IDENT_T = new StructureLayout(
            24,
            "every release",
            List.of(
                    new Slot("reserved1", 0, Encoding.I32, "Unused."),
                    new Slot("flags", 4, Encoding.I32, "The kind of construct; 2 marks a call made by the compiler."),
                    new Slot("reserved2", 8, Encoding.I32, "Unused."),
                    new Slot("sourceLength", 12, Encoding.I32, "The length of the location string."),
                    new Slot(
                            LOCATION_FIELD,
                            16,
                            Encoding.POINTER,
                            "File, function, line and column; unknown without -g.")));

    private Layouts() {}

    private static StructureLayout kernel(int size, String releases, int configurationFields, Slot... rest) {
        List<Slot> slots = new ArrayList<>(CONFIGURATION.subList(0, configurationFields));
        slots.addAll(List.of(rest));
        return new StructureLayout(size, releases, List.copyOf(slots));
    }
}
