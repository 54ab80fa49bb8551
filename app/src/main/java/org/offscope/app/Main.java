package org.offscope.app;

import org.offscope.app.cli.Cli;
import org.offscope.app.cli.Streams;

/** Starts Offscope. */
public final class Main {
    private Main() {}

    /** Runs one command line, and exits with its status. */
    public static void main(String[] args) {
        System.exit(Cli.run(Streams.ofProcess(), args));
    }
}
