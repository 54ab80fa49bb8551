package org.offscope.virtual;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.offscope.virtual.exec.LoadedImage;

/** An entry point of a loaded program. */
public final class Kernel {
    /** Where one argument lies among a launch's. */
    public record Parameter(int offset, int bytes) {}

    final LoadedImage.Entry entry;
    private final Program program;
    private final int argumentBytes;

    /** Whether it comes from a launch that Offscope 0.1 saved, whose threads each kept their own pace. */
    boolean independentLanes;

    Kernel(Program program, LoadedImage.Entry entry) {
        this.program = program;
        this.entry = entry;
        argumentBytes = entry.argumentBytes();
    }

    /** The loaded image that has it. */
    public Program program() {
        return program;
    }

    /** Its name in the image. */
    public String symbol() {
        return entry.symbol();
    }

    /** Where each argument lies in the argument bytes. */
    public List<Parameter> parameters() {
        return List.copyOf(entry.parameters());
    }

    /** The size of all arguments together. */
    public int argumentBytes() {
        return argumentBytes;
    }

    /** The largest block that it was compiled for. */
    public int maxThreads() {
        int declared = entry.maxThreads();
        return declared > 0 ? Math.min(declared, Launch.MAX_THREADS) : Launch.MAX_THREADS;
    }

    /** The arguments with Offscope's buffer in the hostcall slot; empty unless the kernel has such a slot, and it holds 0. */
    public Optional<MemorySegment> withHostcallBuffer(MemorySegment arguments) {
        return entry.withHostcallBuffer(arguments);
    }
}
