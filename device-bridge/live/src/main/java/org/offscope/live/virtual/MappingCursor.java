package org.offscope.live.virtual;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.Mapping;
import org.offscope.trace.memory.MappingReplay;

/** The mappings at launches of a recording. Asking about them in their order costs one pass over it in all. */
final class MappingCursor {
    private @Nullable Trace trace;
    private @Nullable MappingReplay replay;

    synchronized List<Mapping> at(LaunchContext launch) {
        if (replay == null || !launch.trace().equals(trace) || replay.position() > launch.event() + 1) {
            trace = launch.trace();
            replay = MappingReplay.withoutCounts(trace, _ -> {});
        }
        replay.advanceTo(launch.event() + 1);
        return replay.mappingsBeside(launch.event());
    }
}
