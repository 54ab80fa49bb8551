package org.offscope.virtual;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.saved.SeriesReader;

/** Brings back the launches of a {@link LaunchSeries} in their order, on one device, at the cost of their differences. */
public final class Rewinder implements AutoCloseable {
    private final byte[] savedImage;
    private final MemorySegment first;
    private @Nullable Program program;
    /** Null for a launch of version 1, which is a series of its own. */
    private final @Nullable SeriesReader reader;

    /** Takes the series' first frames. */
    public Rewinder(byte[] savedImage, MemorySegment first) throws IOException {
        this.savedImage = savedImage;
        this.first = first;
        if (SavedLaunch.isVersionOne(first)) {
            reader = null;
        } else {
            program = SavedLaunch.load(savedImage, SeriesReader.codeAddress(first));
            reader = new SeriesReader(program.memory().space);
            reader.apply(first);
        }
    }

    /** Takes the next frames. */
    public void advance(MemorySegment frames) throws IOException {
        if (reader == null) {
            throw SeriesReader.damaged();
        }
        reader.apply(frames);
    }

    /** The launch that the frames so far end with, before its run. One that was given earlier must not be used any more. */
    public Launch launch() throws IOException {
        if (reader == null) {
            close();
            Launch launch = SavedLaunch.restoreVersionOne(savedImage, first.toArray(JAVA_BYTE));
            program = launch.kernel().program();
            return launch;
        }
        SeriesReader.Header header = reader.prepare();
        Objects.requireNonNull(program).memory().setStackLimit(header.stackLimit());
        Launch launch = new Launch(
                program.kernel(header.kernel()).orElseThrow(SeriesReader::damaged),
                header.grid(),
                header.block(),
                header.dynamicSharedBytes(),
                header.arguments());
        SeriesReader.require(launch.isValid());
        return launch;
    }

    /** Keeps the device, and gives up going on. */
    void forget() {
        if (reader != null) {
            reader.close();
        }
    }

    @Override
    public void close() {
        forget();
        if (program != null) {
            program.memory().close();
        }
    }
}
