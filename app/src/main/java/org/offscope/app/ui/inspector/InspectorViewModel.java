package org.offscope.app.ui.inspector;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.Selection.Focus;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.ImageFile;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;

/** The sections for the selection: what was picked first, then what follows from it. */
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
        addKernel(all, selected);
        if (selected.image() != null && selected.focus() != Focus.EVENT) {
            ImageFile file = workspace.fileOf(selected.image());
            all.addAll(ImageSections.image(selected.image(), file == null ? "" : file.name()));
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

    private void addKernel(List<InspectorSection> all, Selection selected) {
        TracedKernel traced = selected.tracedKernel() == Events.NONE
                ? null
                : workspace.trace().kernels().get(selected.tracedKernel());
        String basis =
                traced == null ? "" : workspace.join().match(traced).basis().explanation();
        if (selected.kernel() != null && selected.image() != null) {
            all.addAll(ImageSections.kernel(
                    selected.kernel(), ("From the " + selected.image().arch() + " image. " + basis).strip()));
        } else if (traced != null) {
            InspectorSection.Builder facts =
                    traced.name() == null ? new InspectorSection.Builder() : ImageSections.name(traced.name());
            all.add(facts.add(
                            "Source",
                            traced.location() == null ? "" : traced.location().label())
                    .build("Kernel", basis));
        }
    }
}
