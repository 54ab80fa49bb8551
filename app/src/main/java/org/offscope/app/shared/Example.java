package org.offscope.app.shared;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;

/** The bundled examples. Each is a recording of the virtual device, with its program's source. */
public enum Example {
    TRACE("pipeline", "Function trace", "The device runtime's calls. Flip DebugKind's Trace switch, and press Replay."),
    RACE("solver", "A solver's race", "See the race that the sanitizer found, and step into it."),
    HOSTCALL("pipeline", "Hostcall slot", "An AMD kernel's arguments, drawn as bytes.");

    private final String program;
    private final String title;
    private final String explanation;

    Example(String program, String title, String explanation) {
        this.program = program;
        this.title = title;
        this.explanation = explanation;
    }

    public String title() {
        return title;
    }

    public String explanation() {
        return explanation;
    }

    /** Writes the source and the recording, which it returns, into a private folder that goes when Offscope exits. */
    public Path unpack() throws IOException {
        Path folder = Files.createTempDirectory("offscope-demo");
        folder.toFile().deleteOnExit();
        copy(program + ".c", folder);
        return copy(program + ".offscope", folder);
    }

    private static Path copy(String name, Path folder) throws IOException {
        Path file = folder.resolve(name);
        file.toFile().deleteOnExit();
        try (InputStream resource = Example.class.getResourceAsStream("/org/offscope/demo/" + name)) {
            Files.copy(Objects.requireNonNull(resource, name), file);
        }
        return file;
    }

    /** As {@code offscope demo} takes it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
