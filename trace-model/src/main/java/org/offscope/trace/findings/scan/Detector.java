package org.offscope.trace.findings.scan;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.EventKind;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.memory.Step;

/**
 * One rule. It hears what happened, in order, through those of the nested interfaces that it has, and is then asked once
 * for its findings. They are apart because calling every rule for every event would take a tenth of a check's time.
 */
public interface Detector {
    Stream<Finding> findings();

    /** Those that hear one kind of thing, as an array for the hot loops. */
    static <T extends Detector> T[] among(List<Detector> all, Class<T> type, IntFunction<T[]> array) {
        return all.stream().filter(type::isInstance).map(type::cast).toArray(array);
    }

    interface OfLaunches extends Detector {
        /** A kernel started. {@link RankState#uses} has counted it. */
        void launched(int event, RankState rank);
    }

    interface OfMappings extends Detector {
        /** A mapping was created. */
        void mapped(MappingLifetime lifetime);
    }

    interface OfCopies extends Detector {
        /** Bytes moved. The transfer's mapping is still as it was before. */
        void copied(Transfer transfer);
    }

    interface OfSkips extends Detector {
        /** A clause asked for a copy and none was made. */
        void skipped(Step step, @Nullable MappingLifetime lifetime, RankState rank);
    }

    interface OfReleases extends Detector {
        /** A mapping ended. */
        void released(MappingLifetime lifetime, int event);
    }

    interface OfItems extends Detector {
        /** A recorded construct has a map item, whose mapping is {@code lifetime} if it exists already. */
        void requested(int item, @Nullable MappingLifetime lifetime, RankState rank);
    }

    interface OfReports extends Detector {
        /** A fallback, an assertion or a note. */
        void reported(int event, EventKind kind, RankState rank);
    }
}
