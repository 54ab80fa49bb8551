package org.offscope.app.ui.navigator;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.KernelNames;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.image.ExecMode;
import org.offscope.trace.TracedKernel;

/**
 * A line of the navigator.
 *
 * @param kind what Go to calls it; empty for a heading
 * @param key tells it from its siblings, so that it stays open and selected while its text changes
 * @param note a few quiet words at the line's end
 * @param kernel what a breakpoint on this line would hold
 * @param shows whether it stands for a selection
 */
record Entry(
        String kind,
        Object key,
        String text,
        String note,
        @Nullable TracedKernel kernel,
        @Nullable ExecMode mode,
        String explanation,
        Runnable pick,
        Predicate<Selection> shows,
        boolean startsOpen,
        List<Entry> children) {

    static Entry leaf(
            String kind,
            Object key,
            String text,
            String note,
            String explanation,
            Runnable pick,
            Predicate<Selection> shows) {
        return new Entry(kind, key, text, note, null, null, explanation, pick, shows, false, List.of());
    }

    static Entry group(Object key, String text, String note, boolean startsOpen, List<Entry> children) {
        return new Entry("", key, text, note, null, null, text, () -> {}, _ -> false, startsOpen, children);
    }

    Entry asKernel(TracedKernel newKernel, @Nullable ExecMode newMode) {
        return new Entry(kind, key, text, note, newKernel, newMode, explanation, pick, shows, startsOpen, children);
    }

    String shortText() {
        return kernel == null ? text : KernelNames.shortOf(kernel);
    }

    Entry shortened() {
        return new Entry(kind, key, shortText(), note, kernel, mode, explanation, pick, shows, startsOpen, children);
    }

    Entry withChildren(boolean open, List<Entry> newChildren) {
        return new Entry(kind, key, text, note, kernel, mode, explanation, pick, shows, open, newChildren);
    }
}
