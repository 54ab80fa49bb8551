package org.offscope.trace.importer;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.recording.RecordingFormat;
import org.offscope.trace.recording.RecordingReader;

/** Offscope's own recordings. */
record RecordingImporter(TraceBuilder builder) implements Importer {
    @Override
    public boolean recognises(byte[] head) {
        return RecordingFormat.recognises(MemorySegment.ofArray(head));
    }

    @Override
    public Reading open(Request request) throws IOException {
        InputBytes bytes = request.bytes();
        bytes.await(Long.MAX_VALUE, request::waiting);
        bytes.noteDamage(builder);
        RecordingReader.read(
                bytes.mapped(),
                bytes.name(),
                request.rank(),
                builder,
                (read, _) -> request.progress().accept(read));
        return () -> true;
    }
}
