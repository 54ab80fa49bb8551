package org.offscope.virtual.inspect;

import java.io.IOException;

/** What a thread must meet for a breakpoint to stop it. */
@FunctionalInterface
public interface Condition {
    /** A test is asked about thread after thread at one place, as its frame is {@linkplain StackFrame#moveTo moved} to each. */
    @FunctionalInterface
    interface Test {
        boolean holds() throws IOException;
    }

    /** A variable has no value at this place, which it may have later on the line. */
    final class OutOfScope extends IOException {
        private static final long serialVersionUID = 1L;

        public OutOfScope(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }

    /** Any worker may call it. A failure, here or in the test, stops the thread and is told to the user. */
    Test at(StackFrame frame) throws IOException;
}
