package org.offscope.image.gfx9;

import java.util.Optional;
import java.util.stream.Stream;

/** The processors whose instructions differ. */
public enum Processor {
    GFX803('8', "gfx80[1235]|gfx810"),
    GFX900('0', "gfx90[0249c]|gfx9-generic"),
    GFX906('6', "gfx906"),
    GFX908('m', "gfx908"),
    GFX90A('a', "gfx90a"),
    GFX942('4', "gfx94[012]|gfx9-4-generic"),
    GFX950('5', "gfx950");

    private final char letter;
    private final String names;

    Processor(char letter, String names) {
        this.letter = letter;
        this.names = names;
    }

    /** Empty for another family, such as RDNA's gfx10 and later. */
    public static Optional<Processor> named(String arch) {
        return Stream.of(values()).filter(each -> arch.matches(each.names)).findFirst();
    }

    boolean isAmong(String letters) {
        return letters.equals("*") || (letters.equals("9") && this != GFX803) || letters.indexOf(letter) >= 0;
    }

    /** Whether the hardware itself gives each wave its scratch, so that the stack pointer counts one lane's bytes. */
    public boolean hasFlatScratch() {
        return compareTo(GFX942) >= 0;
    }
}
