package org.offscope.app.ui.navigator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.Units;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Variable;

/** The navigator's buffers: a line for each variable, under its rank if there are several. */
final class BufferEntries {
    /** The tree is rebuilt as a trace grows, so it lists no more than this many buffers. */
    private static final int MOST_LINES = 5_000;

    private static final int OPENS_UP_TO = 200;
    private static final Set<View> FOLLOW_A_BUFFER = Set.of(View.TIMELINE, View.VALUES, View.MEMORY);

    private final Workspace workspace;
    private int lines;

    private BufferEntries(Workspace workspace) {
        this.workspace = workspace;
    }

    static ObservableValue<List<Entry>> of(Workspace workspace) {
        ObjectProperty<List<Entry>> entries = new SimpleObjectProperty<>(List.of());
        // A replay maps nothing itself, and keeps its recording's buffers.
        Runnable update = () -> {
            if (workspace.trace().equals(workspace.recording())) {
                entries.set(new BufferEntries(workspace)
                        .group(workspace.memory().get().variables()));
            }
        };
        workspace.memory().subscribe(_ -> update.run());
        workspace.traceProperty().subscribe(_ -> update.run());
        return entries;
    }

    private List<Entry> group(List<Variable> variables) {
        if (variables.isEmpty()) {
            return List.of();
        }
        List<Variable> listed = variables.subList(0, Math.min(MOST_LINES, variables.size()));
        lines = listed.size();
        Map<Integer, List<Entry>> byRank = new TreeMap<>();
        listed.forEach(variable ->
                byRank.computeIfAbsent(variable.rank(), _ -> new ArrayList<>()).add(variable(variable)));
        List<Entry> children = new ArrayList<>();
        byRank.forEach((rank, entries) -> {
            if (byRank.size() == 1) {
                children.addAll(entries);
            } else {
                String title = rank == Lane.UNKNOWN ? "No rank" : "Rank " + rank;
                children.add(Entry.group(rank, title, Units.count(entries.size()), children.isEmpty(), entries));
            }
        });
        addRest(children, variables.size() - listed.size());
        return List.of(Entry.group(
                "buffers", "Buffers", Units.count(variables.size()), children.size() <= OPENS_UP_TO, children));
    }

    private Entry variable(Variable variable) {
        Buffer first = variable.buffers().getFirst();
        String name = UserText.printable(Objects.requireNonNullElse(variable.name(), "Without a name"));
        if (variable.bufferCount() == 1) {
            return buffer(name, UserText.printable(first.label()), first);
        }
        List<Entry> children = new ArrayList<>();
        for (Buffer buffer : variable.buffers()) {
            if (lines++ < MOST_LINES) {
                boolean placed = buffer.hostAddress() != Events.ABSENT;
                children.add(buffer(buffer, placed ? Units.address(buffer.hostAddress()) : "no host address", buffer));
            }
        }
        addRest(children, variable.bufferCount() - children.size());
        String count = Units.count(variable.bufferCount());
        return Entry.leaf(
                        "Buffer",
                        name,
                        name,
                        count + "×",
                        name + ": " + count + " buffers that differ in address or size.",
                        () -> pick(first),
                        selected -> selected.focus() == Selection.Focus.BUFFER && first.equals(selected.buffer()))
                .withChildren(variable.name() == null && children.size() < 20, children);
    }

    private Entry buffer(Object key, String text, Buffer buffer) {
        String size = buffer.bytes() == Events.ABSENT ? "" : Units.bytes(buffer.bytes());
        String place = buffer.hostAddress() == Events.ABSENT ? "" : " at " + Units.address(buffer.hostAddress());
        return Entry.leaf(
                "Buffer",
                key,
                text,
                size,
                UserText.printable(Objects.requireNonNullElse(buffer.name(), "A buffer")) + place,
                () -> pick(buffer),
                selected -> selected.focus() == Selection.Focus.BUFFER && buffer.equals(selected.buffer()));
    }

    private static void addRest(List<Entry> entries, int left) {
        if (left > 0) {
            String advice = "Select one of their events, or type an address in the Memory tab.";
            entries.add(Entry.leaf(
                    "", List.of("rest"), "and " + Units.count(left) + " more", "", advice, () -> {}, _ -> false));
        }
    }

    private void pick(Buffer buffer) {
        workspace.selection().buffer(buffer);
        if (!FOLLOW_A_BUFFER.contains(workspace.frontTab(false).get())) {
            workspace.show(workspace.hasValues() ? View.VALUES : View.MEMORY);
        }
    }
}
