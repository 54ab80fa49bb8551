package org.offscope.trace.findings;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.EventKind;
import org.offscope.trace.memory.Step;

/**
 * One rule. It hears what happened, in order, through those of the nested interfaces that it has, and is then asked once
 * for its findings. They are apart because calling every rule for every event would take a tenth of a check's time.
 */
interface Detector {
    Stream<Finding> findings();

    /** Those that hear one kind of thing, as an array for the hot loops. */
    static <T extends Detector> T[] among(List<Detector> all, Class<T> type, IntFunction<T[]> array) {
        return all.stream().filter(type::isInstance).map(type::cast).toArray(array);
    }

    interface OfLaunches extends Detector {
        /** A kernel started. {@link Rank#uses} has counted it. */
        void launched(int event, Rank rank);
    }

    interface OfMappings extends Detector {
        /** A mapping was created. */
        void mapped(Stay stay);
    }

    interface OfCopies extends Detector {
        /** Bytes moved. The transfer's stay is still as it was before. */
        void copied(Transfer transfer);
    }

    interface OfSkips extends Detector {
        /** A clause asked for a copy and none was made. */
        void skipped(Step step, @Nullable Stay stay, Rank rank);
    }

    interface OfReleases extends Detector {
        /** A mapping ended. */
        void released(Stay stay, int event);
    }

    interface OfItems extends Detector {
        /** A recorded construct has a map item, whose mapping is {@code stay} if it exists already. */
        void asked(int item, @Nullable Stay stay, Rank rank);
    }

    interface OfReports extends Detector {
        /** A fallback, an assertion or a note. */
        void told(int event, EventKind kind, Rank rank);
    }
}
