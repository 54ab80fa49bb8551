package org.offscope.virtual.check;
import org.offscope.virtual.inspect.StackFrame;
import java.util.List;
import org.offscope.virtual.Region;

/** Whoever runs a checked launch. It is called on the thread that runs the kernel. */
public interface Reporter {
    /** Whether a buffer is the program's, rather than one that the runtime made for itself. */
    boolean isUsers(Region buffer);

    /** Whether a device address is that of a mapping of a host address. */
    boolean isMapped(long address, long hostAddress);

    /** Takes an issue, with the calls of the thread that met it. Returns whether to stop there. */
    boolean found(Issue issue, List<StackFrame> stack);
}
