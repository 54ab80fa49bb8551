package org.offscope.trace.importer;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Set;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Undoes compression and UTF-16, which are told from the first bytes. */
public final class Decoding {
    private static final int MAGIC_BYTES = 32;
    private static final int ZSTD_MAX_WINDOW_BITS = 31;
    private static final Set<String> COMPRESSIONS =
            Set.of(CompressorStreamFactory.GZIP, CompressorStreamFactory.XZ, CompressorStreamFactory.BZIP2);

    private Decoding() {}

    /** The plain bytes, or the same ones if they are that already. It waits for a pipe's first bytes. */
    public static InputBytes plain(InputBytes stored) throws IOException {
        InputBytes bytes = decompressed(stored);
        ByteOrderMark mark = utf16(head(bytes)).getBOM();
        return mark == null
                ? ready(bytes)
                : ready(bytes.through(in -> ReaderInputStream.builder()
                        .setReader(new InputStreamReader(in, UTF_16))
                        .setCharset(UTF_8)
                        .get()));
    }

    private static BOMInputStream utf16(InputStream in) throws IOException {
        return BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
    }

    private static InputBytes decompressed(InputBytes stored) throws IOException {
        String format;
        try {
            format = CompressorStreamFactory.detect(head(stored));
        } catch (CompressorException notCompressed) {
            return stored;
        }
        // Only zstd's own stream takes the large windows of "zstd --long".
        if (format.equals(CompressorStreamFactory.ZSTANDARD)) {
            return ready(stored.through(in -> new ZstdInputStreamNoFinalizer(in).setLongMax(ZSTD_MAX_WINDOW_BITS)));
        }
        return COMPRESSIONS.contains(format)
                ? ready(stored.through(in -> new CompressorStreamFactory(true)
                        .createCompressorInputStream(format, new BufferedInputStream(in))))
                : stored;
    }

    private static InputStream head(InputBytes bytes) throws IOException {
        bytes.await(MAGIC_BYTES, () -> {});
        return new ByteArrayInputStream(bytes.head(MAGIC_BYTES));
    }

    private static InputBytes ready(InputBytes bytes) throws IOException {
        bytes.await(Importer.HEAD_BYTES, () -> {});
        return bytes;
    }
}
