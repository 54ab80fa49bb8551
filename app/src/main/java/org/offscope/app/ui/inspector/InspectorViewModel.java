package org.offscope.app.ui.inspector;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.Selection.Focus;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;

/** The sections for the selected event and buffer. Kernels and images have a tab of their own. */
final class InspectorViewModel {
    private final Workspace workspace;
    private final ObservableValue<List<InspectorSection>> sections;

    InspectorViewModel(Workspace workspace) {
        this.workspace = workspace;
        sections = Bindings.createObjectBinding(
                this::describe, workspace.selection().property(), workspace.revision());
    }

    ObservableValue<List<InspectorSection>> sections() {
        return sections;
    }

    /** The Debug tab and a buffer's values need the room, and the Kernel tab tells of a launch itself. */
    ObservableValue<Boolean> hasSomethingToSay() {
        return Bindings.createBooleanBinding(
                () -> {
                    Selection selected = workspace.selection().get();
                    View front = workspace.frontTab(false).get();
                    return !sections.getValue().isEmpty()
                            && front != View.DEBUG
                            && front != View.VALUES
                            && (front.tab() != View.KERNEL
                                    || (selected.focus() == Focus.EVENT && selected.event() != selected.launch()));
                },
                sections,
                workspace.frontTab(false));
    }

    String asText() {
        return sections.getValue().stream()
                .map(section -> section.facts().stream()
                        .map(fact -> "  " + fact.name() + ": " + fact.value() + "\n")
                        .collect(Collectors.joining("", section.title() + "\n", "")))
                .collect(Collectors.joining());
    }

    private List<InspectorSection> describe() {
        Selection selected = workspace.selection().get();
        List<InspectorSection> all = new ArrayList<>();
        if (selected.event() != Events.NONE) {
            addEvent(all, selected);
        }

        if (selected.buffer() != null) {
            all.add(selected.focus() == Focus.BUFFER ? 0 : all.size(), EventSections.buffer(selected.buffer()));
        }
        all.removeIf(section -> section.facts().isEmpty() && section.source().isEmpty());
        return all;
    }

    private void addEvent(List<InspectorSection> all, Selection selected) {
        Trace trace = workspace.trace();
        all.add(EventSections.event(trace, selected.event()));
        if (selected.launch() != Events.NONE && selected.launch() != selected.event()) {
            all.add(EventSections.event(trace, selected.launch()));
        }
        int region = selected.launch() != Events.NONE ? selected.launch() : selected.event();
        while (region != Events.NONE && trace.events().kind(region) != EventKind.REGION) {
            region = trace.events().id(Column.PARENT, region);
        }
        if (region != Events.NONE) {
            all.add(EventSections.mapItems(trace, region));
        }
    }
}
