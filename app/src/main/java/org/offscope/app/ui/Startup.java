package org.offscope.app.ui;

import java.util.List;
import org.offscope.app.shared.Example;
import org.offscope.live.Session;
import org.offscope.trace.input.Input;

/** What the window does when it opens. */
public sealed interface Startup {
    /** Opens files, or shows the welcome page if there are none. */
    record Open(List<Input> inputs) implements Startup {}

    /** Opens a bundled example. */
    record Demo(Example example) implements Startup {
        public Demo() {
            this(Example.TRACE);
        }
    }

    /** Takes over a program that was started or attached to, and runs debugger commands on it. */
    record Debug(Session session, List<String> commands) implements Startup {
        public Debug(Session session) {
            this(session, List.of());
        }
    }
}
