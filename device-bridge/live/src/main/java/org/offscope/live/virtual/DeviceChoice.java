package org.offscope.live.virtual;

import org.jspecify.annotations.Nullable;
import org.offscope.virtual.ThreadId;

/** Where a program's kernels run. */
public sealed interface DeviceChoice {
    DeviceChoice NATIVE = new Native();
    DeviceChoice VIRTUAL = new Virtual(null);

    /** On whichever device the program's runtime picks. */
    record Native() implements DeviceChoice {}

    /** On the interpreter, which records the calls of the thread {@code callTrace} unless that is null. */
    record Virtual(@Nullable ThreadId callTrace) implements DeviceChoice {}
}
