package org.offscope.app;

import java.lang.module.ModuleDescriptor;
import java.util.Optional;

/** Which release of Offscope this is. */
public final class Version {
    private Version() {}

    /** Such as {@code 0.1.0}. An installed copy has it from its module, and a checkout from its jar. */
    public static String number() {
        return Optional.ofNullable(Version.class.getModule().getDescriptor())
                .flatMap(ModuleDescriptor::rawVersion)
                .or(() -> Optional.ofNullable(Version.class.getPackage().getImplementationVersion()))
                .orElse("(development build)");
    }
}
