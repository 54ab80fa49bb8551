package org.offscope.trace.timeline;

import java.util.Objects;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;

/** The names of lanes and slices, in the window and in exports alike. */
public final class Labels {
    private Labels() {}

    /** Such as {@code Rank 1, device 0}; empty if nothing is known. */
    public static String lane(Lane lane) {
        String text = lane.describe();
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    /** The few words on a slice: its kernel, its construct or its variable. */
    public static String slice(Trace trace, int event) {
        EventKind kind = trace.events().kind(event);
        if (kind == EventKind.REGION) {
            long detail = trace.events().get(Column.DETAIL, event);
            String construct = detail == Events.ABSENT
                    ? kind.title()
                    : Construct.of(detail).title();
            SourceLocation location = trace.locationOf(event);
            return location == null ? construct : location.label() + " " + construct;
        }
        TracedKernel kernel = trace.kernelOf(event);
        String name = trace.nameOf(event);
        if (kind == EventKind.LAUNCH || kind == EventKind.FALLBACK) {
            return kernel == null ? kind.title() : kernel.label();
        } else if (name != null && (kind == EventKind.ALLOCATE || kind == EventKind.RELEASE)) {
            return (kind == EventKind.ALLOCATE ? "+ " : "− ") + name;
        }
        return Objects.requireNonNullElse(name, kind.title());
    }
}
