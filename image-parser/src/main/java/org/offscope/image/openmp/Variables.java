package org.offscope.image.openmp;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.offscope.image.MalformedImageException;

/** The variables of one image, and the two other facts that tell how its runtime was built. */
public interface Variables {
    /** The longest string that the device runtime keeps is a path. */
    int LONGEST_STRING = 1024;

    /** Every defined variable, in file order. */
    Map<String, Variable> byName();

    /** Whether the image still has this function, neither inlined nor dropped. */
    boolean definesFunction(String name);

    /** Whether some variable's initial value contains this text. */
    default boolean containsText(String text) throws MalformedImageException {
        for (Variable variable : byName().values()) {
            if (variable.size() >= text.length()
                    && variable.size() <= LONGEST_STRING
                    && new String(variable.readUpTo(LONGEST_STRING), StandardCharsets.ISO_8859_1).contains(text)) {
                return true;
            }
        }
        return false;
    }
}
