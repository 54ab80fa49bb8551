package org.offscope.trace.importer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Predicate;
import org.apache.commons.io.input.BoundedInputStream;
import org.offscope.trace.InputException;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.parser.Kernels;
import org.offscope.trace.profile.ProfileCsv;
import org.offscope.trace.profile.ProfileDatabase;
import org.offscope.trace.profile.ProfileWriter;
import org.offscope.trace.profile.RocprofJson;

/** A GPU profiler's file of one format, which is read in one go. */
record GpuProfileImporter(TraceBuilder builder, Kernels kernels, Predicate<byte[]> recogniser, Format format)
        implements Importer {
    /** {@code progress} tells the request how far the stream has come. */
    interface Format {
        void read(InputBytes bytes, InputStream stream, ProfileWriter out, Runnable progress) throws IOException;
    }

    static Importer csv(TraceBuilder builder, Kernels kernels) {
        return new GpuProfileImporter(
                builder,
                kernels,
                head -> ProfileCsv.find(head).isPresent(),
                (bytes, stream, out, progress) -> ProfileCsv.read(
                        bytes.name(),
                        stream,
                        ProfileCsv.find(bytes.head(HEAD_BYTES)).orElseThrow(),
                        out,
                        progress));
    }

    static Importer json(TraceBuilder builder, Kernels kernels) {
        return new GpuProfileImporter(builder, kernels, RocprofJson::recognises, (bytes, stream, out, progress) -> {
            stream.skipNBytes(new String(bytes.head(HEAD_BYTES), ISO_8859_1).indexOf('{'));
            new RocprofJson(out, progress).read(bytes.name(), stream);
        });
    }

    static Importer database(TraceBuilder builder, Kernels kernels) {
        return new GpuProfileImporter(
                builder,
                kernels,
                ProfileDatabase::recognises,
                (bytes, _, out, progress) -> ProfileDatabase.read(
                        bytes.name(),
                        bytes.file()
                                .orElseThrow(
                                        () -> new InputException(
                                                bytes.name()
                                                        + " is a database, which can only be read from a plain file; save or unpack it first.")),
                        out,
                        progress));
    }

    @Override
    public boolean recognises(byte[] head) {
        return recogniser.test(head);
    }

    @Override
    public Reading open(Request request) throws IOException {
        InputBytes bytes = request.bytes();
        if (!ProfileDatabase.recognises(bytes.head(HEAD_BYTES))) {
            builder.addText(bytes);
        }
        ProfileWriter out = new ProfileWriter(builder, kernels, request.rank());
        BoundedInputStream stream = BoundedInputStream.builder()
                .setInputStream(bytes.stream(request::waiting))
                .get();
        format.read(bytes, stream, out, () -> request.progress().accept(stream.getCount()));
        if (out.isEmpty()) {
            builder.notice(bytes.name()
                    + " has no kernels and no copies; give the profiler's kernel trace or kernel statistics.");
        }
        out.flush();
        bytes.noteDamage(builder);
        return () -> true;
    }
}
