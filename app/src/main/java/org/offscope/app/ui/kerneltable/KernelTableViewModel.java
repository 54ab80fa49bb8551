package org.offscope.app.ui.kerneltable;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DeviceImage;
import org.offscope.image.Kernel;
import org.offscope.trace.Progress;
import org.offscope.trace.Units;

/** The kernels of all open images, and the filters on them. */
final class KernelTableViewModel {
    static final String ALL_MODES = "All modes";
    static final String ALL_ARCHS = "All processors";

    private final ReadOnlyObjectWrapper<List<KernelRow>> all = new ReadOnlyObjectWrapper<>(List.of());
    private final ReadOnlyObjectWrapper<List<KernelRow>> matching = new ReadOnlyObjectWrapper<>(List.of());
    private final StringProperty query = new SimpleStringProperty("");
    private final StringProperty mode = new SimpleStringProperty(ALL_MODES);
    private final StringProperty arch = new SimpleStringProperty(ALL_ARCHS);
    private final ReadOnlyStringWrapper status = new ReadOnlyStringWrapper("");

    KernelTableViewModel(Workspace workspace) {
        Refresher<List<KernelRow>> lister = new Refresher<>(workspace.jobs(), "Listing kernels", this::replace);
        workspace.files().subscribe(_ -> {
            List<DeviceImage> images = workspace.images();
            lister.restart(progress -> list(images, progress));
        });
        query.subscribe(_ -> filter());
        mode.subscribe(_ -> filter());
        arch.subscribe(_ -> filter());
    }

    ObservableValue<List<KernelRow>> matching() {
        return matching.getReadOnlyProperty();
    }

    StringProperty query() {
        return query;
    }

    StringProperty mode() {
        return mode;
    }

    StringProperty arch() {
        return arch;
    }

    ObservableValue<List<String>> modes() {
        return all.map(rows -> choices(ALL_MODES, rows.stream().map(KernelRow::mode)));
    }

    ObservableValue<List<String>> archs() {
        return all.map(
                rows -> choices(ALL_ARCHS, rows.stream().map(row -> row.image().arch())));
    }

    /** How many kernels match, or what is wrong with the query. */
    ObservableValue<String> status() {
        return status.getReadOnlyProperty();
    }

    ObservableValue<@Nullable EmptyState> empty() {
        EmptyState none = new EmptyState(
                "No device image is open", "Open a program or library to compare its kernels' modes and registers.");
        return all.map(rows -> rows.isEmpty() ? none : null);
    }

    /** Adds a comparison to the query. */
    void require(String comparison) {
        query.set((query.get() + " " + comparison).strip());
    }

    private static List<KernelRow> list(List<DeviceImage> images, Progress progress) {
        long total = images.stream().mapToLong(image -> image.kernels().size()).sum();
        List<KernelRow> rows = new ArrayList<>();
        for (DeviceImage image : images) {
            for (Kernel kernel : image.kernels()) {
                progress.report(rows.size(), total);
                rows.add(KernelRow.of(image, kernel));
            }
        }
        return rows;
    }

    private static List<String> choices(String any, Stream<String> values) {
        return Stream.concat(Stream.of(any), values.distinct().sorted()).toList();
    }

    private void replace(List<KernelRow> rows) {
        all.set(rows);
        if (!modes().getValue().contains(mode.get())) {
            mode.set(ALL_MODES);
        }
        if (!archs().getValue().contains(arch.get())) {
            arch.set(ALL_ARCHS);
        }
        filter();
    }

    private void filter() {
        Predicate<KernelRow> wanted;
        try {
            wanted = KernelQuery.parse(query.get());
        } catch (IllegalArgumentException halfTyped) {
            status.set(halfTyped.getMessage());
            return;
        }
        matching.set(all.get().stream()
                .filter(row -> mode.get().equals(ALL_MODES) || mode.get().equals(row.mode()))
                .filter(row -> arch.get().equals(ALL_ARCHS)
                        || arch.get().equals(row.image().arch()))
                .filter(wanted)
                .toList());
        String total = Units.count(all.get().size(), "kernel", "kernels");
        int count = matching.get().size();
        status.set(count == all.get().size() ? total : Units.count(count) + " of " + total);
    }
}
