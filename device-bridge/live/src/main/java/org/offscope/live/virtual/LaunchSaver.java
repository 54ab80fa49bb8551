package org.offscope.live.virtual;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.recording.DeviceRecord;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Program;
import org.offscope.virtual.SavedLaunch;

/** Saves one process's launches in its recording, within limits that keep recording cheap. */
final class LaunchSaver {
    private static final long MOST_BYTES = 256 << 20;
    private static final int MOST_LAUNCHES = 1000;

    private final DeviceHost host;
    private final List<Program> savedImages = new ArrayList<>();
    /** A launch that is still running, and lacks what it reads of the host's memory. */
    private byte @Nullable [] incomplete;

    private long bytes;
    private int launches;
    private boolean toldOfLimit;

    LaunchSaver(DeviceHost host) {
        this.host = host;
    }

    void beforeRun(Launch launch, boolean mayUseHostMemory) throws IOException {
        long needed = launches < MOST_LAUNCHES ? SavedLaunch.bytesNeeded(launch) : Long.MAX_VALUE;
        if (needed > Math.min(SavedLaunch.LARGEST_BYTES, MOST_BYTES - bytes)) {
            tellOfLimit();
            return;
        }
        bytes += needed;
        launches++;
        byte[] saved = SavedLaunch.save(launch);
        if (mayUseHostMemory) {
            incomplete = saved;
        } else {
            record(launch.kernel().program(), saved);
        }
    }

    void afterRun(Launch launch) throws IOException {
        if (incomplete == null) {
            return;
        }
        byte[] saved = SavedLaunch.withHostMemory(launch, incomplete);
        if (saved == null) {
            tellOfLimit();
        } else {
            bytes += saved.length - incomplete.length;
            record(launch.kernel().program(), saved);
        }
        incomplete = null;
    }

    private void record(Program program, byte[] saved) throws IOException {
        if (!savedImages.contains(program)) {
            host.record(
                    new DeviceRecord.Image(savedImages.size(), MemorySegment.ofArray(SavedLaunch.saveImage(program))));
            savedImages.add(program);
        }
        host.record(new DeviceRecord.Saved(savedImages.indexOf(program), MemorySegment.ofArray(saved)));
    }

    private void tellOfLimit() throws IOException {
        if (!toldOfLimit) {
            toldOfLimit = true;
            host.record(new DeviceRecord.Notice("Some launches cannot be replayed: a recording keeps at most 1,000,"
                    + " with 64 MiB of device memory each and 256 MiB in all."));
        }
    }
}
