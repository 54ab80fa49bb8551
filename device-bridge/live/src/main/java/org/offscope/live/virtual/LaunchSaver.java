package org.offscope.live.virtual;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.offscope.trace.recording.DeviceRecord;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Program;
import org.offscope.virtual.SavedLaunch;

/** Saves one process's launches in its recording, within limits that keep recording cheap. */
final class LaunchSaver {
    private static final long MOST_BYTES = 256 << 20;
    private static final int MOST_LAUNCHES = 1000;

    private final List<Program> savedImages = new ArrayList<>();
    private long bytes;
    private int launches;
    private boolean toldOfLimit;

    void keep(Launch launch, DeviceHost host) throws IOException {
        long needed = launches < MOST_LAUNCHES ? SavedLaunch.bytesNeeded(launch) : Long.MAX_VALUE;
        if (needed > Math.min(SavedLaunch.LARGEST_BYTES, MOST_BYTES - bytes)) {
            if (!toldOfLimit) {
                toldOfLimit = true;
                host.record(new DeviceRecord.Notice("Some launches cannot be replayed: a recording keeps at most 1,000,"
                        + " with 64 MiB of device memory each and 256 MiB in all."));
            }
            return;
        }
        bytes += needed;
        launches++;
        Program program = launch.kernel().program();
        if (!savedImages.contains(program)) {
            host.record(
                    new DeviceRecord.Image(savedImages.size(), MemorySegment.ofArray(SavedLaunch.saveImage(program))));
            savedImages.add(program);
        }
        host.record(
                new DeviceRecord.Saved(savedImages.indexOf(program), MemorySegment.ofArray(SavedLaunch.save(launch))));
    }
}
