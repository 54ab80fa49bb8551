package org.offscope.app.cli;

import picocli.CommandLine.Option;

/** The {@code --json} of the commands that print a report. */
public final class JsonOption {
    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    /** Whether the option was given. */
    public boolean isSet() {
        return json;
    }
}
