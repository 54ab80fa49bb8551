package org.offscope.virtual.ptx;

import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.ptx.Function;
import org.offscope.image.ptx.Instruction;
import org.offscope.virtual.source.SourceLine;

/** A function of a linked image. Most of a device runtime is never called, so it is decoded on its first call. */
public final class Routine {
    public final Function function;
    final LinkedImage image;
    final LinkedImage.Namespace names;
    private volatile @Nullable PtxCode code;

    Routine(LinkedImage image, LinkedImage.Namespace names, Function function) {
        this.image = image;
        this.names = names;
        this.function = function;
    }

    public PtxCode code() {
        PtxCode decoded = code;
        return decoded != null ? decoded : decode();
    }

    private synchronized PtxCode decode() {
        PtxCode decoded = code != null ? code : new Decoder(this).decode();
        code = decoded;
        return decoded;
    }

    static @Nullable SourceLine sourceOf(Instruction instruction) {
        FileLine source = instruction.source();
        return source == null ? null : new SourceLine(source.file(), source.line());
    }
}
