package org.offscope.virtual;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.ptx.Function;
import org.offscope.image.ptx.Instruction;
import org.offscope.virtual.source.SourceLine;

/** A function of a linked program. Most of a device runtime is never called, so it is decoded on its first call. */
final class Routine {
    final Program program;
    final Program.Namespace names;
    final Function function;
    private @Nullable Code code;

    /** A routine ready to run: one operation an instruction and a last one that returns, and its frame's layout. */
    static final class Code {
        final Operation[] operations;
        final FrameLayout layout;

        Code(Operation[] operations, FrameLayout layout) {
            this.operations = operations;
            this.layout = layout;
        }
    }

    Routine(Program program, Program.Namespace names, Function function) {
        this.program = program;
        this.names = names;
        this.function = function;
    }

    Code code() {
        if (code == null) {
            code = Decoder.decode(this);
        }
        return code;
    }

    @Nullable
    SourceLine sourceAt(int index) {
        return index < function.body().size() ? sourceOf(function.body().get(index)) : null;
    }

    static @Nullable SourceLine sourceOf(Instruction instruction) {
        FileLine source = instruction.source();
        return source == null ? null : new SourceLine(source.file(), source.line());
    }

    Place placeAt(int index) {
        List<Instruction> body = function.body();
        if (body.isEmpty()) {
            return new Place(function.name(), "ret", 0, null, false);
        }
        int lined = index;
        while (lined > 0 && sourceAt(lined) == null) {
            lined--;
        }
        // A prologue has no line of its own, and takes the function's first.
        while (lined < body.size() && sourceAt(lined) == null) {
            lined++;
        }
        Instruction instruction = body.get(Math.min(index, body.size() - 1));
        String text = index < body.size() ? instruction.text() : "ret";
        return new Place(function.name(), text, instruction.line(), sourceAt(lined), lined == index);
    }
}
