package org.offscope.virtual;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.source.SourceLine;

/** One call of a function by one thread. */
final class Frame {
    final Routine routine;
    final long[] registers;
    final @Nullable Frame caller;
    /** Where the caller wants the results. */
    final List<FrameLayout.Span> results;

    final int depth;

    int localBytesBefore;
    long localBase;
    /** While it calls another, where it goes on. */
    int resumeAt;

    /** What a debugger has already seen of it, so that one arrival makes one stop. */
    @Nullable
    SourceLine lineSeen;

    boolean entrySeen;

    Frame(Routine routine, @Nullable Frame caller, List<FrameLayout.Span> results) {
        this.routine = routine;
        this.registers = routine.code().layout.newRegisters();
        this.caller = caller;
        this.results = results;
        this.depth = caller == null ? 0 : caller.depth + 1;
    }
}
