package org.offscope.virtual.check;

import java.util.List;
import org.offscope.virtual.Region;
import org.offscope.virtual.inspect.StackFrame;

/** Whoever runs a checked launch. It is called on the thread that runs the kernel. */
public interface Reporter {
    /** Whether a buffer is the program's, rather than one that the runtime made for itself. */
    boolean isUsers(Region buffer);

    /** Whether the program asked for a buffer, by a clause or by hand. A driver's plugin makes others, as GCC's does for stacks. */
    boolean wasAskedFor(Region buffer);

    /** Whether a variable of the image is one of the program's {@code declare target} variables. */
    boolean isDeclared(Region variable);

    /** Whether a device address is that of a mapping of a host address. */
    boolean isMapped(long address, long hostAddress);

    /** Takes an issue, with the calls of the thread that met it. Returns whether to stop there. */
    boolean found(Issue issue, List<StackFrame> stack);
}
