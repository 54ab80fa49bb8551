package org.offscope.app.ui.navigator;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.offscope.app.ui.workspace.Destination;
import org.offscope.app.ui.workspace.Selection.Focus;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DeviceImage;
import org.offscope.image.Global;
import org.offscope.image.ImageFile;
import org.offscope.image.ImageFormat;
import org.offscope.image.Kernel;
import org.offscope.trace.Events;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.Units;
import org.offscope.trace.summary.Summary;

/** The navigator's lines: each kernel once, what was mapped, and each file with its images. */
final class NavigatorViewModel {
    /** More kernels than this would push everything else out of sight. */
    private static final int OPENS_UP_TO = 40;

    private static final Set<View> FOLLOW_A_LAUNCH = Set.of(View.CALLS, View.VALUES, View.TIMELINE);

    private final Workspace workspace;
    private final StringProperty filter = new SimpleStringProperty("");
    private final List<ObservableValue<List<Entry>>> parts;
    private final ObservableValue<List<Entry>> entries;

    NavigatorViewModel(Workspace workspace) {
        this.workspace = workspace;
        ObservableValue<List<Entry>> files =
                workspace.files().map(all -> all.stream().map(this::file).toList());
        ObservableValue<List<Entry>> compiled = workspace.files().map(_ -> compiled());
        ObservableValue<List<Entry>> launched =
                Bindings.createObjectBinding(() -> kernels(compiled.getValue()), workspace.summary(), compiled);
        ObservableValue<List<Entry>> buffers = BufferEntries.of(workspace);
        parts = List.of(launched, buffers, files);
        entries = Bindings.createObjectBinding(
                () -> filtered(
                        parts.stream().flatMap(part -> part.getValue().stream()).toList()),
                launched,
                files,
                buffers,
                filter);
    }

    StringProperty filter() {
        return filter;
    }

    ObservableValue<List<Entry>> entries() {
        return entries;
    }

    List<Destination> destinations() {
        return parts.stream()
                .flatMap(part -> part.getValue().stream())
                .flatMap(entry -> destinations(entry, ""))
                .toList();
    }

    private static Stream<Destination> destinations(Entry entry, String within) {
        String path = within.isEmpty() ? entry.text() : within + " › " + entry.text();
        Stream<Destination> inside = entry.children().stream().flatMap(child -> destinations(child, path));
        if (entry.kind().isEmpty()) {
            return inside;
        }
        SourceLocation place = entry.kernel() == null ? null : entry.kernel().location();
        String detail = String.join(
                "  ",
                within,
                entry.note(),
                place == null ? "" : place.label(),
                entry.kernel() == null || entry.kernel().label().equals(entry.text())
                        ? ""
                        : entry.kernel().label());
        return Stream.concat(
                Stream.of(new Destination(entry.kind(), entry.text(), detail.strip(), entry.pick())), inside);
    }

    private List<Entry> filtered(List<Entry> all) {
        String wanted = filter.get().strip().toLowerCase(Locale.ROOT);
        if (wanted.isEmpty()) {
            return all;
        }
        List<Entry> kept = new ArrayList<>();
        for (Entry entry : all) {
            List<Entry> children = filtered(entry.children());
            if (!children.isEmpty()
                    || (entry.kernel() == null ? entry.text() : entry.kernel().label())
                            .toLowerCase(Locale.ROOT)
                            .contains(wanted)) {
                kept.add(entry.withChildren(true, children));
            }
        }
        return kept;
    }

    /** Those that ran come in the order of their first launches: by count, the lines of a running program would keep changing places. */
    private List<Entry> kernels(List<Entry> compiled) {
        List<Summary.Kernel> launched = workspace.summary().get().kernels().stream()
                .sorted(Comparator.comparingInt(Summary.Kernel::firstLaunch))
                .toList();
        Set<String> covered = launched.stream()
                .flatMap(kernel -> workspace.join().match(kernel.kernel()).kernels().stream())
                .map(found -> found.kernel().name().label())
                .collect(Collectors.toSet());
        List<Entry> all = Stream.concat(
                        launched.stream().map(this::launched),
                        compiled.stream().filter(entry -> !covered.contains(entry.text())))
                .toList();
        Map<String, Long> uses = all.stream().collect(Collectors.groupingBy(Entry::shortText, Collectors.counting()));
        return all.isEmpty()
                ? List.of()
                : List.of(Entry.group(
                        "kernels",
                        "Kernels",
                        Units.count(all.size()),
                        all.size() <= OPENS_UP_TO || !launched.isEmpty(),
                        all.stream()
                                .map(entry -> uses.getOrDefault(entry.shortText(), 0L) == 1 ? entry.shortened() : entry)
                                .toList()));
    }

    /** A region that several images have is listed for the first that is a GPU's. */
    private List<Entry> compiled() {
        Map<String, Entry> byLabel = new LinkedHashMap<>();
        workspace.images().stream()
                .sorted(Comparator.comparing(image -> image.format() == ImageFormat.HOST_ELF))
                .forEach(image -> image.kernels().stream()
                        .sorted(Comparator.comparingInt(kernel -> kernel.name().line()))
                        .forEach(kernel -> byLabel.computeIfAbsent(kernel.name().label(), _ -> kernel(image, kernel))));
        return List.copyOf(byLabel.values());
    }

    private Entry launched(Summary.Kernel kernel) {
        Runnable pick = () -> {
            workspace.selection().event(kernel.firstLaunch());
            showKernel();
        };
        return Entry.leaf(
                        "Kernel",
                        kernel.id(),
                        kernel.kernel().label(),
                        Units.count(kernel.launches()) + "×",
                        kernel.kernel().label() + ": " + Units.count(kernel.launches(), "launch", "launches"),
                        pick,
                        selected -> selected.focus() != Focus.BUFFER && selected.tracedKernel() == kernel.id())
                .asKernel(kernel.kernel(), workspace.modeOf(kernel).orElse(null));
    }

    private Entry file(ImageFile file) {
        String note = file.images().isEmpty() ? "no image" : "";
        if (!file.problems().isEmpty()) {
            note = file.problems().size() + " damaged";
        }
        List<Entry> images = file.images().stream().map(this::image).toList();
        return Entry.group(List.of(file.name(), file.images()), file.name(), note, true, images);
    }

    private Entry image(DeviceImage image) {
        Runnable pick = () -> {
            workspace.selection().image(image);
            workspace.show(View.IMAGE);
        };

        List<Entry> globals = image.globals().stream()
                .filter(global -> global.kind() != Global.Kind.RUNTIME)
                .map(global -> Entry.leaf(
                        "Global",
                        global,
                        global.demangled(),
                        Units.bytes(global.size()),
                        "A device variable.",
                        pick,
                        _ -> false))
                .toList();

        return Entry.leaf(
                        "Image",
                        image,
                        image.target().id(),
                        image.format().id(),
                        image.target().formatTitle() + " with "
                                + Units.count(image.kernels().size(), "kernel", "kernels"),
                        pick,
                        selected -> selected.focus() == Focus.IMAGE && image.equals(selected.image()))
                .withChildren(false, globals);
    }

    private Entry kernel(DeviceImage image, Kernel kernel) {
        Runnable pick = () -> {
            workspace.selection().kernel(image, kernel);
            showKernel();
        };
        return Entry.leaf(
                        "Kernel",
                        kernel.name().symbol(),
                        kernel.name().label(),
                        "",
                        kernel.name().symbol(),
                        pick,
                        selected -> selected.focus() != Focus.BUFFER
                                && selected.kernel() != null
                                && selected.kernel()
                                        .name()
                                        .label()
                                        .equals(kernel.name().label()))
                .asKernel(
                        new TracedKernel(kernel.name(), null),
                        image.format() == ImageFormat.HOST_ELF ? null : kernel.execMode());
    }

    private void showKernel() {
        View front = workspace.frontTab(false).get();
        boolean isLaunched = workspace.selection().get().launch() != Events.NONE;
        if (front != View.DEBUG && !(isLaunched && FOLLOW_A_LAUNCH.contains(front))) {
            workspace.show(View.KERNEL);
        }
    }
}
