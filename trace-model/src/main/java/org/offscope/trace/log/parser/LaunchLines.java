package org.offscope.trace.log.parser;

import org.offscope.trace.log.token.LineRole;
import org.offscope.trace.log.token.Token;

/** What is known of a log's launch lines, from the lines parsed so far and those just ahead. */
public final class LaunchLines {
    private boolean exist;
    private boolean mayLag;

    /** Whether any line tells of launches better than regions do. */
    public boolean exist() {
        return exist;
    }

    /** Whether one may come long after its region, as from a buffered stream or another thread. */
    boolean mayLag() {
        return mayLag;
    }

    void cameLate() {
        mayLag = true;
    }

    public void see(Token token) {
        if (token instanceof Token.Launch launch) {
            exist |= launch.lineRole() != LineRole.ONLY && launch.lineRole() != LineRole.PLUGIN_CALL;
            mayLag |= launch.lineRole() != LineRole.INFO;
        }
    }
}
