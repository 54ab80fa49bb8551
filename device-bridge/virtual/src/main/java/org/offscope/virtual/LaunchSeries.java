package org.offscope.virtual;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.offscope.virtual.memory.Allocation;
import org.offscope.virtual.saved.SeriesWriter;

/** Saves the launches on one device, each as its differences from the one before with the same image. */
public final class LaunchSeries {
    /** Takes an image's frames, of which those up to one that {@code endsLaunch} hold a launch. */
    @FunctionalInterface
    public interface Sink {
        void take(Program program, byte[] frame, boolean endsLaunch) throws IOException;
    }

    private final Memory memory;
    private final Sink sink;
    private final Map<Program, SeriesWriter> writers = new HashMap<>();

    public LaunchSeries(Memory memory, Sink sink) {
        this.memory = memory;
        this.sink = sink;
    }

    /** How many bytes saving a launch would compress. */
    public long bytesNeeded(Launch launch) {
        takeWritten();
        Program program = launch.kernel().program();
        return program.image.length > SavedLaunch.LARGEST_BYTES
                ? Long.MAX_VALUE
                : writerOf(launch).unsavedBytes();
    }

    /** Saves a launch that has not begun. {@link #end} must follow: at once, or after the run if it may use the host's memory. */
    public void begin(Launch launch) throws IOException {
        takeWritten();
        writerOf(launch).begin(launch, memory.stackLimit());
        memory.space.keepHostReads();
    }

    /** Returns false if the launch read more of the host's memory than can be saved. */
    public boolean end(Launch launch) throws IOException {
        Map<Long, byte[]> read = memory.space.takeHostReads();
        writerOf(launch).end(read);
        return read != null;
    }

    /** For each buffer and variable that was written since any method was last called, the stretch that holds those writes. */
    public List<Region> takeWritten() {
        Map<Allocation, BitSet> changes = memory.space.takeChanges();
        writers.values().forEach(writer -> writer.note(changes));
        List<Region> written = new ArrayList<>();
        changes.forEach((changed, pages) -> {
            Region region = changed.region();
            if (!pages.isEmpty() && region.kind() != Region.Kind.HEAP) {
                long start = changed.startOf(pages.nextSetBit(0));
                written.add(new Region(
                        region.kind(),
                        region.name(),
                        start,
                        changed.startOf(pages.length()) - start,
                        region.released()));
            }
        });
        return written;
    }

    /** Saves no more, and stops collecting differences. */
    public void stop() {
        writers.clear();
    }

    private SeriesWriter writerOf(Launch launch) {
        return writers.computeIfAbsent(
                launch.kernel().program(),
                program -> new SeriesWriter(
                        memory.space, program.linked, (frame, endsLaunch) -> sink.take(program, frame, endsLaunch)));
    }
}
