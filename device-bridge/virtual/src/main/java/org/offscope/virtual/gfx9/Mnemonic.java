package org.offscope.virtual.gfx9;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.offscope.image.gfx9.Operand;

/** The parts of a vector instruction's name: {@code v_cvt_f32_i32} has the verb {@code cvt}, gives {@code f32} and takes {@code i32}. */
record Mnemonic(String verb, String result, String source) {
    private static final Pattern PARTS = Pattern.compile("v_(.*?)(?:_([bfiu]\\d\\d))?(?:_([bfiu]\\d\\d))?");

    static Mnemonic of(String name) {
        Matcher parts = PARTS.matcher(name);
        if (!parts.matches()) {
            return new Mnemonic(name, "b32", "b32");
        }
        String result = Objects.requireNonNullElse(parts.group(2), "b32");
        return new Mnemonic(parts.group(1), result, Objects.requireNonNullElse(parts.group(3), result));
    }

    static int bitsOf(String type) {
        return type.endsWith("64") ? Long.SIZE : type.endsWith("16") ? Short.SIZE : Integer.SIZE;
    }

    boolean isReal() {
        return result.startsWith("f") || source.startsWith("f");
    }

    /** An exponent, a count or a class beside wider or narrower values is a plain word. */
    String typeOf(Operand operand, int index) {
        if (operand.words() > 1) {
            return source.endsWith("64") ? source : result.endsWith("64") ? result : "b64";
        }
        return source.endsWith("64")
                        || (index == 1 && verb.matches("ldexp|cmpx?_class"))
                        || (index == 2 && !result.equals(source))
                ? "b32"
                : source;
    }
}
