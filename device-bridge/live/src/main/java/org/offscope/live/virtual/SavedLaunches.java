package org.offscope.live.virtual;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.offscope.live.DebuggerException;
import org.offscope.trace.Capture;
import org.offscope.trace.Column;
import org.offscope.trace.SavedLaunchBytes;
import org.offscope.trace.Trace;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Rewinder;

/** Brings back a recording's saved launches. Taking them in their order costs each one's differences, and going back starts again from the first. */
final class SavedLaunches implements AutoCloseable {
    /** One loaded image's launches, and the latest that was brought back. */
    private record Series(Rewinder rewinder, SavedLaunchBytes latest) {}

    private final Trace trace;
    private final Map<MemorySegment, Series> byImage = new HashMap<>();
    private final Map<Integer, Long> ofKernel = new HashMap<>();

    private @Nullable Launch captured;

    SavedLaunches(Trace trace) {
        this.trace = trace;
        Map<List<Integer>, Long> counts = new HashMap<>();
        for (int event : Replay.launchesOf(trace)) {
            ofKernel.put(
                    event,
                    counts.merge(
                            List.of(trace.addressSpaceOf(event), trace.events().id(Column.KERNEL, event)),
                            1L,
                            Long::sum));
        }
    }

    /** Which launch of its kernel an event is, from 1. */
    long numberOf(int event) {
        return ofKernel.getOrDefault(event, 0L);
    }

    /** The launch before its run. It holds until the next is asked for. */
    Launch restore(int event) throws IOException {
        closeCaptured();
        Optional<Capture> capture = trace.captureOf(event);
        if (capture.isPresent()) {
            captured = CapturedLaunch.restore(capture.get(), new LaunchContext(trace, event));
            return captured;
        }
        SavedLaunchBytes wanted = Objects.requireNonNull(trace.savedLaunches().get(event));
        Series series = byImage.remove(wanted.image());
        SavedLaunchBytes latest = series == null ? null : series.latest;
        Deque<SavedLaunchBytes> missing = new ArrayDeque<>();
        SavedLaunchBytes at = wanted;
        for (; at != null && !at.equals(latest); at = at.previous()) {
            missing.push(at);
        }
        try {
            if (at == null && series != null) {
                series.rewinder.close();
            }
            Rewinder rewinder = at != null && series != null
                    ? series.rewinder
                    : new Rewinder(
                            wanted.image().toArray(JAVA_BYTE), missing.pop().difference());
            for (SavedLaunchBytes each : missing) {
                rewinder.advance(each.difference());
            }
            byImage.put(wanted.image(), new Series(rewinder, wanted));
            return rewinder.launch();
        } catch (IOException failure) {
            throw new DebuggerException(
                    "a saved launch is damaged or from a newer Offscope; record the program again.", failure);
        }
    }

    private void closeCaptured() {
        if (captured != null) {
            captured.kernel().program().memory().close();
            captured = null;
        }
    }

    @Override
    public void close() {
        closeCaptured();
        byImage.values().forEach(series -> series.rewinder.close());
    }
}
