package org.offscope.image.nvidia;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Placement;
import org.offscope.image.openmp.Variable;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;

/** A PTX variable. Its initialiser is turned into bytes only when they are asked for. */
final class PtxVariable extends Variable {
    private final Declaration declaration;
    private final Map<String, Variable> scope;

    PtxVariable(Declaration declaration, Placement placement, Map<String, Variable> scope) {
        super(declaration.name(), declaration.size(), placement);
        this.declaration = declaration;
        this.scope = scope;
    }

    /** Addresses read as zero, and so does what follows an initialiser that stops early. */
    @Override
    public byte[] read(int length) throws MalformedImageException {
        byte[] bytes = new byte[length];
        Type type = declaration.type();
        List<Operand> values = declaration.initialiser();
        for (int i = 0; i < length && i / type.bytes() < values.size(); i++) {
            long bits = switch (values.get(i / type.bytes())) {
                case Operand.Whole(long value) -> value;
                case Operand.Real(Type written, long real) ->
                    written == type || !type.isFloat() ? real : type.fromDouble(written.toDouble(real));
                default -> 0;
            };
            bytes[i] = (byte) (bits >>> (Byte.SIZE * (i % type.bytes())));
        }
        return bytes;
    }

    @Override
    public @Nullable Variable pointerAt(int position) throws MalformedImageException {
        int index = position / declaration.type().bytes();
        List<Operand> values = declaration.initialiser();
        Operand value = index < values.size() ? values.get(index) : null;
        Operand address = value instanceof Operand.Masked masked ? masked.address() : value;
        return address instanceof Operand.Name symbol ? scope.get(symbol.name()) : null;
    }
}
