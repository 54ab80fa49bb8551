package org.offscope.app.ui.values;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javafx.beans.property.LongProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleLongProperty;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.HeldLaunch;
import org.offscope.live.Mapping;
import org.offscope.live.Mapping.Side;
import org.offscope.live.ValueType;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.memory.Buffer;

/** The buffer in view at a hold. The choice of buffer and of its type lasts from one hold to the next. */
final class ValuesViewModel {
    /** How many elements are read at once. */
    static final int PAGE_ELEMENTS = 1 << 20;

    /** What a hold has mapped; {@code samples} is null if that is nothing. */
    record Contents(List<Mapping> mappings, @Nullable ValuePage page, boolean typeGuessed, String caution) {
        static final Contents NONE = new Contents(List.of(), null, false, "");
    }

    private record Wanted(long hostAddress, String label) {}

    private final Workspace workspace;
    private final Debugger debugger;
    private final ReadOnlyObjectWrapper<Contents> contents = new ReadOnlyObjectWrapper<>(Contents.NONE);
    private final LongProperty first = new SimpleLongProperty();
    private final Map<String, ValueType> typesByName = new HashMap<>();
    private final Refresher<Contents> reading;
    private @Nullable Mapping chosen;

    ValuesViewModel(Workspace workspace, Debugger debugger) {
        this.workspace = workspace;
        this.debugger = debugger;
        reading = new Refresher<>(workspace.jobs(), "Reading device memory", this::show);
        first.subscribe((_, _) -> read());
        debugger.memoryChanges().subscribe((_, _) -> read());
        workspace.selection().property().map(Selection::buffer).subscribe((_, buffer) -> {
            if (buffer != null) {
                chosen = null;
                first.set(0);
                read();
            }
        });
        debugger.state().subscribe(_ -> read());
    }

    ReadOnlyObjectProperty<Contents> contents() {
        return contents.getReadOnlyProperty();
    }

    /** The runtime is never told a buffer's type, so it is guessed until the user chooses one. */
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
                            long offset = (page.first() + index) * page.type().bytes();
                            held.write(page.mapping(), side, offset, page.type().encode(text.strip()));
                            return offset;
                        },
                        _ -> {},
                        debugger::memoryChanged));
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
        boolean isHeld =
                debugger.atHold(held -> reading.restart(progress -> read(held, wanted, types, from, progress)));
        if (!isHeld && !debugger.running().getValue()) {
            contents.set(Contents.NONE);
        }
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
            HeldLaunch held, Wanted wanted, Map<String, ValueType> types, long from, Progress progress)
            throws IOException {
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
                .orElse(mappings.getFirst());
        ValueType type = types.get(mapping.label());
        if (type == null) {
            int judged = (int) Math.min(mapping.bytes(), TypeGuess.BYTES);
            type = TypeGuess.of(mapping.bytes(), held.read(mapping, Side.DEVICE, 0, judged));
        }
        long elements = mapping.bytes() / type.bytes();
        long start = Math.clamp(from, 0, Math.max(0, elements - 1));
        int length = (int) Math.min(PAGE_ELEMENTS, elements - start) * type.bytes();
        byte[] host = held.has(Side.HOST) ? held.read(mapping, Side.HOST, start * type.bytes(), length) : null;
        progress.report(1, 2);
        byte[] device = held.read(mapping, Side.DEVICE, start * type.bytes(), length);
        return new Contents(
                mappings,
                new ValuePage(mapping, type, start, host, device),
                !types.containsKey(mapping.label()),
                held.caution().orElse(mapping.isShared() ? Mapping.SHARED_NOTE : ""));
    }
}
