package org.offscope.app;

import java.io.IOException;
import java.nio.file.Path;
import org.offscope.app.shared.Example;

/** The bundled example, unpacked into a private folder that goes when Offscope exits. */
public record Demo(Path recording) {
    /** Writes the recording out, and beside it the program's source. */
    public static Demo unpack() throws IOException {
        return new Demo(Example.TRACE.unpack());
    }
}
