package org.offscope.trace.importer;

import java.io.IOException;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.parser.EventWriter;
import org.offscope.trace.log.parser.Kernels;
import org.offscope.trace.profile.ProfileJson;

/** The JSON that libomptarget writes: a {@code LIBOMPTARGET_PROFILE}, or the record of one kernel. */
record ProfileImporter(TraceBuilder builder, Kernels kernels) implements Importer {
    @Override
    public boolean recognises(byte[] head) {
        return ProfileJson.start(head) >= 0;
    }

    @Override
    public Reading open(Request request) throws IOException {
        InputBytes bytes = request.bytes();
        new ProfileJson(
                        bytes.name(),
                        builder.addText(bytes),
                        new EventWriter(builder),
                        kernels,
                        request.rank(),
                        request.progress())
                .read(bytes.stream(request::waiting), ProfileJson.start(bytes.head(HEAD_BYTES)));
        bytes.noteDamage(builder);
        return () -> true;
    }
}
