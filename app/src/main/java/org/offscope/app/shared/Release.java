package org.offscope.app.shared;

import java.lang.module.ModuleDescriptor;
import java.util.Optional;

/** Which release of Offscope this is. */
public final class Release {
    private Release() {}

    /** Such as {@code 0.1.0}. An installed copy has it from its module, and a checkout from its jar. */
    public static String number() {
        return Optional.ofNullable(Release.class.getModule().getDescriptor())
                .flatMap(ModuleDescriptor::rawVersion)
                .or(() -> Optional.ofNullable(Release.class.getPackage().getImplementationVersion()))
                .orElse("(development build)");
    }
}
