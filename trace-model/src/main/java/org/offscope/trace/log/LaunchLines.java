package org.offscope.trace.log;

/** What is known of a log's launch lines, from the lines parsed so far and those just ahead. */
final class LaunchLines {
    private boolean exist;
    private boolean mayLag;

    /** Whether any line tells of launches better than regions do. */
    boolean exist() {
        return exist;
    }

    /** Whether one may come long after its region, as from a buffered stream or another thread. */
    boolean mayLag() {
        return mayLag;
    }

    void cameLate() {
        mayLag = true;
    }

    void see(Token token) {
        if (token instanceof Token.Launch launch) {
            exist |= launch.teller() != Teller.ONLY && launch.teller() != Teller.PLUGIN_CALL;
            mayLag |= launch.teller() != Teller.INFO;
        }
    }
}
