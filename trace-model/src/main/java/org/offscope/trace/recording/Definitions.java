package org.offscope.trace.recording;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.recording.Fields.DamagedRecord;

/** The processes, threads, kernels and sites of one file, which share one range of ids. */
final class Definitions {
    /** Writers take ids one after another, so a far larger one is damage and not a reason to allocate. */
    private static final int LARGEST_GAP = 1 << 20;

    private static final int LARGEST_ID = 1 << 26;

    private @Nullable Object[] byId = {};
    private int size;

    void put(long id, Object definition) {
        if (id <= 0 || id > LARGEST_ID || id > size + (long) LARGEST_GAP) {
            throw new DamagedRecord();
        }
        size = Math.max(size, (int) id + 1);
        byId = size <= byId.length ? byId : Arrays.copyOf(byId, 2 * size);
        byId[(int) id] = definition;
    }

    <T> @Nullable T find(long id, Class<T> type) {
        Object definition = at(id);
        return type.isInstance(definition) ? type.cast(definition) : null;
    }

    private @Nullable Object at(long id) {
        return id >= 0 && id < size ? byId[(int) id] : null;
    }

    /** As {@link #get}, which is slower, for what nearly every record begins with. */
    RecordedThread thread(long id) {
        if (at(id) instanceof RecordedThread thread) {
            return thread;
        }
        throw new DamagedRecord();
    }

    <T> T get(long id, Class<T> type) {
        T definition = find(id, type);
        if (definition == null) {
            throw new DamagedRecord();
        }
        return definition;
    }

    <T> List<T> all(Class<T> type) {
        return Arrays.stream(byId, 0, size)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }
}
