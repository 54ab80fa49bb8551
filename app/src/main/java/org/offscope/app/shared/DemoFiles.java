package org.offscope.app.shared;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The bundled example, unpacked into a private folder that goes when Offscope exits. */
public record DemoFiles(Path recording) {
    /** Writes the recording out, and beside it the program's source. */
    public static DemoFiles unpack() throws IOException {
        Path folder = Files.createTempDirectory("offscope-demo");
        folder.toFile().deleteOnExit();
        copy("pipeline.c", folder);
        return new DemoFiles(copy("pipeline.offscope", folder));
    }

    private static Path copy(String name, Path folder) throws IOException {
        Path file = folder.resolve(name);
        file.toFile().deleteOnExit();
        try (InputStream resource = DemoFiles.class.getResourceAsStream("/org/offscope/demo/" + name)) {
            Files.copy(Objects.requireNonNull(resource, name), file);
        }
        return file;
    }
}
