package org.offscope.image;

/** How a kernel's threads start. */
public sealed interface ExecMode {
    /** The name in JSON and on badges. */
    String id();

    /** One sentence on what the threads do. */
    String meaning();

    /** The modes of released LLVM and ROCm runtimes. */
    enum Known implements ExecMode {
        GENERIC("generic", "One main thread runs the serial code and wakes waiting workers for each parallel region."),
        SPMD("spmd", "Every thread starts in the region's code."),
        GENERIC_SPMD("generic-spmd", "Written as generic; the optimiser made every thread start in the region's code."),
        BARE("bare", "A plain GPU kernel that does not start the OpenMP device runtime."),
        SPMD_NO_LOOP("spmd-no-loop", "SPMD with one loop iteration for each thread, so the loop itself is gone."),
        SPMD_BIG_JUMP_LOOP(
                "spmd-big-jump-loop",
                "ROCm's SPMD in which each thread strides through the loop by the size of the grid."),
        XTEAM_REDUCTION("xteam-reduction", "ROCm's SPMD with a reduction across teams built into the kernel.");

        private final String id;
        private final String meaning;

        Known(String id, String meaning) {
            this.id = id;
            this.meaning = meaning;
        }

        @Override
        public String id() {
            return id;
        }

        @Override
        public String meaning() {
            return meaning;
        }
    }

    /** Written by a compiler newer than this reader; shown as found. */
    record Unknown(int flags) implements ExecMode {
        /** The mode of a kernel whose environment has an unknown layout, so that its mode byte cannot be found. */
        public static final Unknown UNREADABLE = new Unknown(-1);

        @Override
        public String id() {
            return flags < 0 ? "unknown" : "unknown-" + flags;
        }

        @Override
        public String meaning() {
            String what = flags < 0 ? "The environment's layout" : "Mode value " + flags;
            return what + " is newer than this version of Offscope.";
        }
    }

    /** The mode for a flag byte, in the numbering of LLVM 14 and later. */
    static ExecMode fromFlags(int flags) {
        return switch (flags) {
            case 0 -> Known.BARE;
            case 1 -> Known.GENERIC;
            case 2 -> Known.SPMD;
            case 3 -> Known.GENERIC_SPMD;
            case 6 -> Known.SPMD_NO_LOOP;
            case 7 -> Known.SPMD_BIG_JUMP_LOOP;
            case 8 -> Known.XTEAM_REDUCTION;
            default -> new Unknown(flags);
        };
    }
}
