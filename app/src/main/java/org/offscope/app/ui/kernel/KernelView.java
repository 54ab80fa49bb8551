package org.offscope.app.ui.kernel;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Badge;
import org.offscope.app.ui.common.Choices;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Prose;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.kernel.KernelViewModel.Shown;
import org.offscope.app.ui.live.ShownLaunch;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.ExecMode;
import org.offscope.image.ImageFormat;
import org.offscope.image.Kernarg;
import org.offscope.image.Kernel;
import org.offscope.image.KernelName;
import org.offscope.image.Target;
import org.offscope.trace.query.ImageKernel;
import org.offscope.trace.query.LiveKernarg;

/** The Kernel tab: one page about the selected kernel, under a bar that names it and jumps to each part. */
public final class KernelView extends BorderPane {
    private final KernelViewModel model;
    private final VBox content = new VBox();
    private final ScrollPane scroll = Controls.page(content);
    private final HBox heading = Controls.styled(new HBox(), "row");
    private final HBox jumps = new HBox();
    private final GeometrySection geometry;
    private final CodeSection code;
    private final VBox values = new VBox();

    public KernelView(Workspace workspace, ShownLaunch launch) {
        model = new KernelViewModel(workspace, launch);
        geometry = new GeometrySection(new GeometryViewModel(model.shown(), model.grid()));
        code = new CodeSection(workspace);
        setId("kernel-view");
        getStylesheets().add(Theme.stylesheet("kernel"));
        heading.setMinWidth(0);
        HBox bar = Controls.bar(heading, Controls.spacer(), jumps, imageChoice());
        setCenter(EmptyState.or(model.empty(), new BorderPane(scroll, bar, null, null, null)));
        model.shown().subscribe(this::show);
        model.values().subscribe(_ -> showValues());
        model.dispatch().subscribe(_ -> showValues());
    }

    private void showValues() {
        LaunchValues now = model.values().getValue();
        LiveKernarg live = model.dispatch().getValue();
        values.getChildren()
                .setAll(
                        live != null
                                ? List.of(new DispatchSection(live, now == null ? Map.of() : now.typed()))
                                : now == null ? List.of() : List.of(now.table()));
    }

    private Node imageChoice() {
        ObservableValue<List<ImageKernel>> all =
                KernelWidgets.mapPresent(model.shown(), Shown::alternatives).orElse(List.of());
        Choices<ImageKernel> choice = new Choices<>(
                all, model.shown().map(shown -> shown == null ? null : shown.found()), model::describe, model::choose);
        choice.setId("kernel-image");
        choice.setAccessibleText("Image");
        choice.setMaxWidth(240);
        choice.setMinWidth(150);
        Hover.explained(choice, "The same region in each open image.");
        return Controls.onlyWhen(all.map(images -> images.size() > 1), choice);
    }

    private void show(@Nullable Shown shown) {
        content.getChildren().clear();
        jumps.getChildren().clear();
        if (shown == null) {
            return;
        }
        Label title = Hover.explained(Controls.label(shown.title(), "heading"), shown.title());
        title.setId("kernel-title");
        heading.getChildren().setAll(title);
        if (shown.mode() != null
                && (shown.found() == null || shown.found().image().format() != ImageFormat.HOST_ELF)) {
            heading.getChildren().add(Badge.of(shown.mode()));
        }
        if (!shown.caveat().isEmpty()) {
            content.getChildren().add(Prose.box(shown.caveat(), "caution"));
        }
        ImageKernel found = shown.found();
        if (found == null) {
            content.getChildren().add(values);
            add("Grid", "Launch geometry", geometry);
            return;
        }
        content.getChildren().add(identity(found));
        if (!found.kernel().resources().values().isEmpty()) {
            content.getChildren().add(new ResourcesSection(found, model.grid()));
        }
        add("Arguments", "Arguments", new VBox(6, arguments(found), values));
        add("Environment", "Environment", environment(found));
        add("Grid", "Launch geometry", geometry);
        if (CodeSection.canShow(found.image())) {
            code.show(found);
            add("Code", "Disassembly", code);
        }
    }

    private void add(String shortTitle, String title, Node body) {
        Node section = Prose.section(title, body);
        content.getChildren().add(section);
        Button jump = Controls.styled(new Button(shortTitle), "flat", "jump");
        jump.setId("jump-" + shortTitle.toLowerCase(Locale.ROOT));
        jump.setMinWidth(USE_PREF_SIZE);
        jump.setOnAction(_ -> {
            double hidden = content.getHeight() - scroll.getViewportBounds().getHeight();
            scroll.setVvalue(hidden <= 0 ? 0 : Math.min(1, section.getLayoutY() / hidden));
        });
        jumps.getChildren().add(jump);
    }

    private static Node identity(ImageKernel found) {
        KernelName name = found.kernel().name();
        Target target = found.image().target();
        String place = name.line() > 0 ? ", line " + name.line() : "";
        ExecMode mode = found.kernel().execMode();
        VBox lines = new VBox(
                2,
                Controls.paragraph(name.demangled() + place + " on " + target.id() + "."
                        + (mode == null ? "" : " " + mode.meaning())));
        if (!name.symbol().equals(name.demangled())) {
            lines.getChildren().add(Controls.paragraph(name.symbol(), "mono", "muted", "small-text"));
        }
        lines.setId("kernel-identity");
        return lines;
    }

    private Node arguments(ImageKernel found) {
        Kernarg kernarg = found.kernel().kernarg();
        if (kernarg != null) {
            return new ArgumentsSection(
                    kernarg,
                    model.values()
                            .map(now -> now == null ? List.<String>of() : now.overlay(found.kernel(), kernarg))
                            .orElse(List.of()));
        }
        return Prose.note(
                found.image().format() == ImageFormat.HOST_ELF
                        ? "The host plugin calls a kernel as a plain function, so there is no argument segment."
                        : "Bitcode is not compiled yet, so its arguments have no layout. Open the linked program.");
    }

    private static Node environment(ImageKernel found) {
        Kernel kernel = found.kernel();
        if (kernel.structures().isEmpty()) {
            return Prose.note(
                    kernel.execMode() == ExecMode.Known.BARE
                            ? "A bare kernel has no environment; its absence is how the runtime knows the mode."
                            : "Only LLVM's OpenMP kernels for GPUs have an environment and an execution mode.");
        }
        VBox all = new VBox(14);
        kernel.structures().forEach(structure -> all.getChildren().add(new StructureView(structure)));
        if (kernel.environment() == null) {
            all.getChildren().add(Prose.note("LLVM 17 and earlier write these variables in place of an environment."));
        }
        return all;
    }
}
