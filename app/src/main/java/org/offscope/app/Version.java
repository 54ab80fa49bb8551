package org.offscope.app;

import org.offscope.app.shared.Release;

/** Which release of Offscope this is. */
public final class Version {
    private Version() {}

    /** Such as {@code 0.1.0}. An installed copy has it from its module, and a checkout from its jar. */
    public static String number() {
        return Release.number();
    }
}
