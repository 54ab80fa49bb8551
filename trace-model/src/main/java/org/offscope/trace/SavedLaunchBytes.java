package org.offscope.trace;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the virtual device needs to run a launch again, in that device's own form.
 *
 * @param previous what this is the difference from, or null
 */
public record SavedLaunchBytes(
        MemorySegment image, MemorySegment state, @Nullable SavedLaunchBytes previous) {
    /** One that needs no other. */
    public SavedLaunchBytes(MemorySegment image, MemorySegment state) {
        this(image, state, null);
    }

    /** All that the launch needs besides the image. It joins the differences up to here, and takes as long as copying them. */
    @Override
    public MemorySegment state() {
        if (previous == null) {
            return state;
        }
        List<SavedLaunchBytes> parts = Stream.iterate(this, Objects::nonNull, SavedLaunchBytes::previous)
                .toList()
                .reversed();
        MemorySegment joined = Arena.ofAuto()
                .allocate(
                        parts.stream().mapToLong(part -> part.state.byteSize()).sum());
        long at = 0;
        for (SavedLaunchBytes part : parts) {
            joined.asSlice(at).copyFrom(part.state);
            at += part.state.byteSize();
        }
        return joined;
    }

    /** What this adds to {@link #previous}. */
    public MemorySegment difference() {
        return state;
    }

    // These three would otherwise recurse through thousands of launches.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SavedLaunchBytes saved && image.equals(saved.image) && state.equals(saved.state);
    }

    @Override
    public int hashCode() {
        return state.hashCode();
    }

    @Override
    public String toString() {
        return "SavedLaunchBytes[image=" + image + ", state=" + state + "]";
    }
}
