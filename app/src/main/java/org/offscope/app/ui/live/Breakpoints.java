package org.offscope.app.ui.live;

import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.live.Breakpoint;
import org.offscope.live.Breakpoint.Place;
import org.offscope.trace.TracedKernel;

/** The window's breakpoints. They outlive a run, so they can be set before one and are kept for the next. */
public final class Breakpoints {
    private final ObjectProperty<List<Breakpoint>> all = new SimpleObjectProperty<>(List.of());

    private final ObjectProperty<@Nullable TracedKernel> atCaret = new SimpleObjectProperty<>();

    /** The source line that has the caret, as a place for a breakpoint. */
    public ObjectProperty<@Nullable TracedKernel> atCaret() {
        return atCaret;
    }

    /** Replaces the breakpoints of a place by one with a condition, or with null, by one without. */
    void setCondition(TracedKernel kernel, @Nullable String condition) {
        List<Breakpoint> present = on(kernel);
        all.set(Stream.concat(
                        all.get().stream().filter(set -> !present.contains(set)),
                        Stream.of(new Breakpoint(placeOf(kernel), Breakpoint.EVERY_LAUNCH, condition)))
                .toList());
    }

    public ObjectProperty<List<Breakpoint>> all() {
        return all;
    }

    /** The breakpoints that hold launches of a kernel. */
    public List<Breakpoint> on(TracedKernel kernel) {
        return all.get().stream().filter(set -> set.place().matches(kernel)).toList();
    }

    /** Removes a kernel's breakpoints, or sets one at all its launches if it has none. */
    public void toggle(TracedKernel kernel) {
        List<Breakpoint> present = on(kernel);
        if (present.isEmpty()) {
            add(kernel, Breakpoint.EVERY_LAUNCH);
        } else {
            all.set(all.get().stream().filter(set -> !present.contains(set)).toList());
        }
    }

    /** Sets a breakpoint at one launch of a kernel, counted from 1. */
    public void add(TracedKernel kernel, long launch) {
        all.set(Stream.concat(all.get().stream(), Stream.of(new Breakpoint(placeOf(kernel), launch)))
                .distinct()
                .toList());
    }

    /** By line where there is one: a symbol holds ids that change with every build. */
    private static Place placeOf(TracedKernel kernel) {
        if (kernel.location() != null) {
            return new Breakpoint.Line(
                    kernel.location().file(), kernel.location().line());
        }
        KernelName name = kernel.name();
        Place byLabel = Place.parse(kernel.label());
        return name == null || byLabel.matches(kernel) ? byLabel : new Breakpoint.Function(name.symbol());
    }
}
