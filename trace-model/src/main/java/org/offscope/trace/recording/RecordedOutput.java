package org.offscope.trace.recording;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.Text;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.ProgramOutput;

/** Joins a recording's pieces of output into texts, and ties each line to the launch during which it appeared. */
final class RecordedOutput {
    private static final long MOST_IN_MEMORY = 16 << 20;

    private final TraceBuilder builder;
    private final @Nullable Stream[] streams = new Stream[2];

    // With one launch open, the sum of the open launches' indexes is that launch.
    private int openLaunches;
    private long openLaunchSum;
    private int latestInStep = Events.NONE;
    private int deviceError = Events.NONE;

    RecordedOutput(TraceBuilder builder) {
        this.builder = builder;
    }

    void launchBegan(int event, boolean outputInStep) {
        openLaunches++;
        openLaunchSum += event;
        latestInStep = outputInStep ? event : Events.NONE;
    }

    void deviceFailed(int error) {
        deviceError = error;
    }

    void launchEnded(int event) {
        openLaunches--;
        openLaunchSum -= event;
    }

    /** Output cannot be told apart between overlapping launches, nor from the host's unless the agent kept step. */
    private int printingLaunch() {
        return openLaunches == 1 && openLaunchSum == latestInStep ? latestInStep : Events.NONE;
    }

    void append(long descriptor, MemorySegment bytes, int rank) {
        if (descriptor != 1 && descriptor != 2) {
            throw new Fields.DamagedRecord();
        }
        int index = (int) descriptor - 1;
        Stream stream = streams[index];
        if (stream == null) {
            stream = new Stream(descriptor == 1 ? Text.Origin.STANDARD_OUTPUT : Text.Origin.STANDARD_ERROR, rank);
            streams[index] = stream;
        }
        stream.append(bytes);
    }

    void finish() {
        for (Stream stream : streams) {
            if (stream != null) {
                stream.finish();
            }
        }
    }

    private final class Stream implements Text {
        private final Origin origin;
        private final int rank;
        private final ProgramOutput lines;
        private final GrowingBytes text = new GrowingBytes(MOST_IN_MEMORY);

        Stream(Origin origin, int rank) {
            this.origin = origin;
            this.rank = rank;
            int lane = builder.lane(new Lane(rank, Lane.UNKNOWN, Lane.UNKNOWN));

            lines = new ProgramOutput(builder, this, builder.addText(this), lane);
        }

        void append(MemorySegment bytes) {
            text.append(bytes);
            if (deviceError != Events.NONE) {
                lines.deviceFailed(deviceError);
            }
            lines.readMore(printingLaunch());
        }

        void finish() {
            lines.finish(printingLaunch());
            text.finish();
        }

        @Override
        public String name() {
            String stream = origin == Origin.STANDARD_OUTPUT ? "stdout" : "stderr";
            return rank == Lane.UNKNOWN ? stream : stream + " of rank " + rank;
        }

        @Override
        public Origin origin() {
            return origin;
        }

        @Override
        public MemorySegment bytes() {
            return text.get();
        }
    }
}
