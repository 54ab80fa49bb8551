package org.offscope.app.ui.values;

import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.LongProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleLongProperty;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.live.ShownLaunch;
import org.offscope.app.ui.stepping.Histories;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.HeldLaunch;
import org.offscope.live.Mapping;
import org.offscope.live.Mapping.Side;
import org.offscope.live.ValueType;
import org.offscope.live.expression.Part;
import org.offscope.live.scope.Element;
import org.offscope.live.virtual.SavedMemory;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.memory.Buffer;

/** The buffer in view at the shown launch. The choice of buffer and of its type lasts from one launch to the next. */
final class ValuesViewModel {
    /** How many elements are read at once. */
    static final int PAGE_ELEMENTS = 1 << 20;

    private static final int MOST_BYTES = 64 << 20;

    /** What a launch has mapped; {@code page} is null if that is nothing. */
    record Contents(List<Mapping> mappings, @Nullable ValuePage page, boolean typeGuessed, String caution) {
        static final Contents NONE = new Contents(List.of(), null, false, "");
    }

    private record Wanted(long hostAddress, String label) {}

    private final Workspace workspace;
    private final Debugger debugger;
    private final ShownLaunch launch;
    private final Histories histories;
    private final ReadOnlyObjectWrapper<Contents> contents = new ReadOnlyObjectWrapper<>(Contents.NONE);
    private final LongProperty first = new SimpleLongProperty();
    private final Map<String, ValueType> typesByName = new HashMap<>();
    private final Refresher<Contents> reading;
    private @Nullable Mapping chosen;

    ValuesViewModel(Workspace workspace, Debugger debugger, ShownLaunch launch, Histories histories) {
        this.launch = launch;
        this.histories = histories;
        this.workspace = workspace;
        this.debugger = debugger;
        reading = new Refresher<>(workspace.jobs(), "Reading device memory", this::show);
        first.subscribe((_, _) -> read());

        workspace.selection().property().map(Selection::buffer).subscribe((_, buffer) -> {
            if (buffer != null) {
                chosen = null;
                first.set(0);
                read();
            }
        });
        launch.changes()
                .when(workspace.frontTab(false).map(View.VALUES::equals))
                .subscribe(_ -> read());
    }

    ReadOnlyObjectProperty<Contents> contents() {
        return contents.getReadOnlyProperty();
    }

    /** Reads the buffer as another type than the one that its DWARF gives, or that was guessed. */
    void chooseType(ValueType type) {
        if (chosen != null) {
            typesByName.put(chosen.label(), type);
            read();
        }
    }

    /** The index of the first element read. */
    LongProperty first() {
        return first;
    }

    void choose(Mapping mapping) {
        chosen = mapping;
        first.set(0);
        read();
    }

    /** Changes one element of one copy. */
    void write(ValuePage page, Side side, int index, String text) {
        debugger.atHold(held -> workspace
                .jobs()
                .submit(
                        "Writing memory",
                        _ -> {
                            long offset = page.layout().offsetOf(page.first() + index);
                            held.write(
                                    page.mapping(),
                                    side,
                                    offset,
                                    page.layout().typeOf(index).encode(text.strip()));
                            return offset;
                        },
                        _ -> {},
                        debugger::memoryChanged));
    }

    void askForHistory(ValuePage page, int index) {
        Part part = page.part(index);
        histories.ask(
                part.name().get(),
                new Element(part.located(), page.mapping().isShared() ? null : page.mapping()),
                launch.event());
    }

    private void show(Contents read) {
        chosen = read.page() != null ? read.page().mapping() : chosen;
        contents.set(read);
    }

    private void read() {
        reading.stop();
        Wanted wanted = wanted();
        Map<String, ValueType> types = Map.copyOf(typesByName);
        long from = first.get();
        launch.reading((values, progress) -> read(values, wanted, types, from, progress))
                .ifPresentOrElse(reading::restart, () -> contents.set(Contents.NONE));
    }

    /** The buffer chosen here, or else the one selected in the window. */
    private Wanted wanted() {
        Buffer selected = workspace.selection().get().buffer();
        if (chosen != null) {
            return new Wanted(chosen.hostAddress(), chosen.label());
        }
        return selected == null ? new Wanted(Events.ABSENT, "") : new Wanted(selected.hostAddress(), selected.label());
    }

    private static Contents read(
            ShownLaunch.Values values, Wanted wanted, Map<String, ValueType> types, long from, Progress progress)
            throws IOException {
        HeldLaunch held = values.launch();
        List<Mapping> mappings = held.mappings();
        if (mappings.isEmpty()) {
            return Contents.NONE;
        }
        Mapping mapping = mappings.stream()
                .filter(candidate -> candidate.hostAddress() == wanted.hostAddress())
                .findFirst()
                .or(() -> mappings.stream()
                        .filter(candidate -> candidate.label().equals(wanted.label()))
                        .findFirst())
                .orElse(Collections.max(mappings, Comparator.comparingLong(Mapping::bytes)));
        Optional<Layout> known = Optional.ofNullable(types.get(mapping.label()))
                .map(type -> Layout.plain(mapping, type))
                .or(() -> Layout.typed(mapping, values.scope()));
        Layout layout = known.isPresent()
                ? known.get()
                : Layout.plain(mapping, TypeGuess.of(mapping.bytes(), held.read(mapping, Side.DEVICE, 0, (int)
                        Math.min(mapping.bytes(), TypeGuess.BYTES))));
        int group = layout.leaves().size();
        long groups = layout.count() / group;
        long start = Math.clamp(from / group, 0, Math.max(0, groups - 1));
        int length = (int) (Math.min(
                        Math.max(1, Math.min(PAGE_ELEMENTS / group, MOST_BYTES / layout.stride())), groups - start)
                * layout.stride());
        SavedMemory.Before saved = values.saved();
        byte[] reference = saved != null || held.has(Side.HOST)
                ? held.read(mapping, saved != null ? Side.DEVICE : Side.HOST, start * layout.stride(), length)
                : null;
        if (saved != null) {
            saved.run(() -> progress.report(0, 0));
        }
        progress.report(1, 2);
        byte[] device = held.read(mapping, Side.DEVICE, start * layout.stride(), length);
        return new Contents(
                mappings,
                new ValuePage(layout, start * group, saved != null, reference, device, mappings),
                known.isEmpty(),
                held.caution().orElse(mapping.isShared() ? Mapping.SHARED_NOTE : ""));
    }
}
