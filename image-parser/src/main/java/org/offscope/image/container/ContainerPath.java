package org.offscope.image.container;

import java.util.ArrayList;
import java.util.List;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Origin;
import org.offscope.image.io.Bytes;
import org.offscope.image.io.Limits;

/**
 * The containers around the bytes being read.
 *
 * @param compressedAt the file offset of the outermost compressed data around them, or -1
 * @param arch the processor that a container names, or empty
 */
record ContainerPath(List<String> containers, long compressedAt, String arch) {
    static final ContainerPath FILE = new ContainerPath(List.of(), -1, "");

    ContainerPath inside(String container) throws MalformedImageException {
        if (containers.size() >= Limits.NESTING) {
            throw new MalformedImageException("containers are nested deeper than the limit of " + Limits.NESTING);
        }
        List<String> deeper = new ArrayList<>(containers);
        deeper.add(container);
        return new ContainerPath(deeper, compressedAt, arch);
    }

    /** The place of what {@code packed} unpacks to. */
    ContainerPath unpacked(Bytes packed, String method) throws MalformedImageException {
        return new ContainerPath(inside(method).containers(), origin(packed).offset(), arch);
    }

    ContainerPath forArch(String processor) {
        return new ContainerPath(containers, compressedAt, processor);
    }

    Origin origin(Bytes bytes) {
        return new Origin(compressedAt >= 0 ? compressedAt : bytes.origin(), containers);
    }
}
