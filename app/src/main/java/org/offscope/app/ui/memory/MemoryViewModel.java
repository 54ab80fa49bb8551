package org.offscope.app.ui.memory;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.workspace.Job;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.AddressMatch;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Life;
import org.offscope.trace.memory.MemoryIndex;
import org.offscope.trace.memory.MemoryIndex.Overview;
import org.offscope.trace.memory.TableEntry;
import org.offscope.trace.memory.Writers;

/** The mapping table at one moment, one buffer's life, and the buffers that held an address. */
final class MemoryViewModel {
    /** How many steps before and after the selected event are listed at once. */
    private static final int REACH = 500;

    private static final Pattern ADDRESS = Pattern.compile("(?:0[xX])?0*(\\p{XDigit}{1,16})");

    /**
     * The table, and the buffer to show while none is selected.
     *
     * @param event after which it stood so; {@link Events#NONE} for the end
     */
    record Table(
            Moment moment,
            int event,
            List<TableEntry> entries,
            @Nullable Buffer suggested) {
        static final Table EMPTY = new Table(Moment.END, Events.NONE, List.of(), null);
    }

    /** The answer to an address, with a sentence on it. */
    record Found(String verdict, List<AddressMatch> matches) {}

    private final Workspace workspace;
    private final ReadOnlyObjectWrapper<Table> table = new ReadOnlyObjectWrapper<>(Table.EMPTY);
    private final ReadOnlyObjectWrapper<@Nullable Life> life = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable Found> found = new ReadOnlyObjectWrapper<>();
    private final Refresher<Table> tables;
    private final Refresher<Life> lives;
    private final ReadOnlyStringWrapper writers = new ReadOnlyStringWrapper("");
    private final Refresher<String> findingWriters;
    private final ObservableValue<@Nullable EmptyState> emptiness;
    private Job search = Job.NONE;
    private @Nullable Buffer lifeOf;

    /** For the jobs, which may not read a property. */
    private volatile Overview memory = Overview.EMPTY;

    MemoryViewModel(Workspace workspace) {
        this.workspace = workspace;
        tables = new Refresher<>(workspace.jobs(), "Replaying the mappings", this::showTable);
        lives = new Refresher<>(workspace.jobs(), "Following the buffer", life::set);
        findingWriters = new Refresher<>(workspace.jobs(), "Finding the kernels that wrote it", writers::set);
        emptiness = Bindings.<@Nullable EmptyState>createObjectBinding(
                this::whyEmpty, workspace.memory(), workspace.revision());
        workspace.memory().subscribe(this::grow);
        workspace.selection().property().subscribe((before, now) -> {
            if (before.event() != now.event()) {
                show(null);
            }
            if (now.buffer() != null || before.event() == now.event()) {
                followBuffer(before.event() != now.event());
            }
        });
    }

    ReadOnlyObjectProperty<Table> table() {
        return table.getReadOnlyProperty();
    }

    /** Of the selected buffer, or else of the table's suggestion. */
    ReadOnlyObjectProperty<@Nullable Life> life() {
        return life.getReadOnlyProperty();
    }

    /** A sentence on the kernels that wrote that buffer; empty where the trace does not tell of any. */
    ReadOnlyStringProperty writers() {
        return writers.getReadOnlyProperty();
    }

    /** Null while no address is looked up. */
    ReadOnlyObjectProperty<@Nullable Found> found() {
        return found.getReadOnlyProperty();
    }

    ObservableValue<@Nullable EmptyState> emptiness() {
        return emptiness;
    }

    /** Shows the table at a moment. Null means the selected event, or with none the end, unless all is unmapped then. */
    void show(@Nullable Moment moment) {
        int event = workspace.selection().get().event();
        tables.restart(_ -> tableAt(memory, moment, event));
    }

    /** Lists the steps before or after those shown. */
    void page(boolean later) {
        Life shown = life.get();
        if (shown != null && !shown.steps().isEmpty()) {
            loadLife(
                    shown.buffer(),
                    (later ? shown.steps().getLast() : shown.steps().getFirst()).event());
        }
    }

    /** Looks a hexadecimal address up and selects the best match; blank text ends the search. */
    void find(String text) {
        search.cancel();
        Matcher digits = ADDRESS.matcher(text.strip().replaceAll("^[(\\[]|[.,;)\\]]+$", ""));
        if (text.isBlank()) {
            found.set(null);
        } else if (!digits.matches()) {
            found.set(new Found("That is not an address. Type it in hexadecimal, such as 0x7f12a0000000.", List.of()));
        } else {
            long address = Long.parseUnsignedLong(digits.group(1), 16);
            int event = workspace.selection().get().event();
            MemoryIndex index = memory.index();
            search = workspace.jobs().submit("Finding the address", _ -> index.find(address, event), matches -> {
                found.set(new Found(MemoryText.verdict(address, matches), matches));
                matches.stream()
                        .findFirst()
                        .ifPresent(best -> workspace.selection().buffer(best.buffer()));
            });
        }
    }

    private void grow(Overview grown) {
        boolean another = !grown.index().equals(memory.index());
        memory = grown;
        if (another) {
            lives.stop();
            findingWriters.stop();
            writers.set("");
            lifeOf = null;
            life.set(null);
            table.set(Table.EMPTY);
            find("");
            show(null);
        } else {
            tables.refresh();
            lives.refresh();
            findingWriters.refresh();
        }
    }

    private static Table tableAt(Overview memory, @Nullable Moment moment, int selected) {
        MemoryIndex index = memory.index();
        boolean covered = selected != Events.NONE && selected < memory.eventCount();
        if (covered && (moment == null || moment == Moment.SELECTED)) {
            List<TableEntry> entries = index.tableAt(selected);
            Buffer touched = index.bufferOf(selected);
            return new Table(Moment.SELECTED, selected, entries, touched != null ? touched : largest(entries));
        }
        List<TableEntry> entries = index.finalTable();
        boolean peak = moment == Moment.PEAK || (moment == null && entries.isEmpty());
        if (peak && memory.peakEvent() != Events.NONE) {
            entries = index.tableAt(memory.peakEvent());
            return new Table(Moment.PEAK, memory.peakEvent(), entries, largest(entries));
        }
        return new Table(Moment.END, Events.NONE, entries, largest(entries));
    }

    private static @Nullable Buffer largest(List<TableEntry> entries) {
        return entries.stream()
                .map(entry -> entry.mapping().buffer())
                .max(Comparator.comparingLong(Buffer::bytes))
                .orElse(null);
    }

    private void showTable(Table computed) {
        boolean moved = computed.event() != table.get().event();
        table.set(computed);
        followBuffer(moved && computed.moment() == Moment.SELECTED);
    }

    private void followBuffer(boolean eventMoved) {
        Selection selection = workspace.selection().get();
        Buffer buffer =
                selection.buffer() != null ? selection.buffer() : table.get().suggested();
        if (buffer == null) {
            buffer = lifeOf != null || memory.variables().isEmpty()
                    ? lifeOf
                    : memory.variables().getFirst().buffers().getFirst();
        }
        int around = Math.max(0, selection.event());
        if (buffer != null && (!buffer.equals(lifeOf) || (eventMoved && !lists(around)))) {
            loadLife(buffer, around);
        }
    }

    /** Whether the steps shown include those around an event. */
    private boolean lists(int event) {
        Life shown = life.get();
        return shown != null
                && shown.buffer().equals(lifeOf)
                && !(shown.hasEarlier() && event < shown.steps().getFirst().event())
                && !(shown.hasLater() && event > shown.steps().getLast().event());
    }

    private void loadLife(Buffer buffer, int around) {
        if (!buffer.equals(lifeOf)) {
            Trace trace = workspace.trace();
            writers.set("");
            findingWriters.restart(_ -> MemoryText.writers(Writers.of(trace, buffer)));
        }
        lifeOf = buffer;
        lives.restart(progress -> memory.index().life(buffer, around, REACH, progress));
    }

    private @Nullable EmptyState whyEmpty() {
        Overview known = workspace.memory().get();
        int size = workspace.trace().events().size();
        if (!known.variables().isEmpty()) {
            return null;
        } else if (known.eventCount() < size) {
            return new EmptyState("Replaying the mappings…", "");
        } else if (workspace.isLive()) {
            return new EmptyState("Nothing mapped yet", "Buffers appear here as the program maps them.");
        }
        return new EmptyState(
                size == 0 ? "No events" : "This trace tells of no mapping and no copy",
                "Run the program with LIBOMPTARGET_INFO=-1 and open its standard error, or run it under Offscope."
                        + " Compile with -g to see the variables' names.");
    }
}
