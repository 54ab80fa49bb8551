package org.offscope.virtual;

import java.util.ArrayList;
import java.util.List;
import org.offscope.image.ptx.Declaration;
import org.offscope.virtual.ptx.Routine;

/** An entry point of a loaded program. */
public final class Kernel {
    /** Where one argument lies among a launch's. */
    public record Parameter(int offset, int bytes) {}

    final Routine routine;
    private final Program program;
    private final List<Parameter> parameters = new ArrayList<>();
    private int argumentBytes;

    /** Whether it comes from a launch that Offscope 0.1 saved, whose threads each kept their own pace. */
    boolean independentLanes;

    Kernel(Program program, Routine routine) {
        this.program = program;
        this.routine = routine;
        for (Declaration parameter : routine.function.parameters()) {
            int offset = parameter.alignedFrom(argumentBytes);
            parameters.add(new Parameter(offset, parameter.bytes()));
            argumentBytes = offset + parameter.bytes();
        }
    }

    /** The loaded image that has it. */
    public Program program() {
        return program;
    }

    /** Its name in the image. */
    public String symbol() {
        return routine.function.name();
    }

    /** Where each argument lies in the argument bytes. */
    public List<Parameter> parameters() {
        return List.copyOf(parameters);
    }

    /** The size of all arguments together. */
    int argumentBytes() {
        return argumentBytes;
    }

    /** The largest block that it was compiled for. */
    public int maxThreads() {
        int declared = routine.function.maxThreads();
        return declared > 0 ? Math.min(declared, Launch.MAX_THREADS) : Launch.MAX_THREADS;
    }
}
