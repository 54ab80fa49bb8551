package org.offscope.live.virtual;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.offscope.trace.Fact;
import org.offscope.trace.Failure;
import org.offscope.trace.recording.DeviceRecord;
import org.offscope.virtual.Launch;
import org.offscope.virtual.LaunchSeries;
import org.offscope.virtual.Memory;
import org.offscope.virtual.Program;
import org.offscope.virtual.SavedLaunch;

/** Saves one process's launches in its recording, with what each wrote, for as long as there is room. */
final class LaunchSaver {
    private static final long MOST_BYTES = 1 << 30;

    private final DeviceHost host;
    private final LaunchSeries series;
    private final List<Program> savedImages = new ArrayList<>();
    private final Set<String> notices = new HashSet<>();
    private long bytes;
    private boolean isFull;
    /** Whether the launch that runs still lacks what it reads of the host's memory. */
    private boolean isOpen;

    LaunchSaver(DeviceHost host, Memory memory) {
        this.host = host;
        series = new LaunchSeries(memory, this::record);
    }

    void beforeRun(Launch launch, boolean mayUseHostMemory) throws IOException {
        if (isFull || series.bytesNeeded(launch) > MOST_BYTES - bytes) {
            isFull = true;
            series.stop();
            series.takeWritten();
            tell("Some launches cannot be replayed: a recording keeps at most 1 GiB of each process's device memory.");
            return;
        }
        series.begin(launch);
        isOpen = mayUseHostMemory;
        if (!isOpen) {
            series.end(launch);
        }
    }

    void afterRun(Launch launch) throws IOException {
        if (isOpen && !series.end(launch)) {
            tell("Some launches cannot be replayed: they polled the host's memory, or used more than 64 MiB of it.");
        }
        isOpen = false;
        host.record(new DeviceRecord.Wrote(new Fact.Written(series.takeWritten().stream()
                .map(region -> new Failure.Range(region.address(), region.bytes()))
                .toList())));
    }

    private void record(Program program, byte[] frame, boolean endsLaunch) throws IOException {
        if (!savedImages.contains(program)) {
            host.record(
                    new DeviceRecord.Image(savedImages.size(), MemorySegment.ofArray(SavedLaunch.saveImage(program))));
            savedImages.add(program);
        }
        bytes += frame.length;
        host.record(new DeviceRecord.Frame(savedImages.indexOf(program), endsLaunch, MemorySegment.ofArray(frame)));
    }

    private void tell(String notice) throws IOException {
        if (notices.add(notice)) {
            host.record(new DeviceRecord.Notice(notice));
        }
    }
}
