package org.offscope.app.ui.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.WindowTest;
import org.offscope.app.ui.workspace.View;
import org.offscope.image.DeviceImage;
import org.offscope.image.ExecMode;
import org.offscope.image.KernelName;
import org.offscope.image.LaunchGeometry;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Lane;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.query.ImageKernel;

class KernelViewTest extends WindowTest {
    private static final String MODES = "llvm19-gfx90a-modes-dwarf.exe";

    @Test
    void showsTheFirstKernelWithItsLayoutAndEnvironment() {
        show(MODES);

        assertThat(textIn("#kernel-title")).isEqualTo("saxpy:12");
        assertThat(textIn("#kernel-view .badge")).isEqualTo("spmd");
        assertThat(textIn("#arguments")).contains("296 bytes, 5 explicit, 19 implicit");
        assertThat(textIn("#hostcall")).contains("offset 120", "8 × (5 + 3) = 64");
        assertThat(textIn(".structure")).contains("maxThreads", "256", ";modes.c;", "debugIndentionLevel");
    }

    @Test
    void argumentsAreDrawnToScaleAndExplainedOnPointing() {
        show("hip16-multi-args-v4.bundle");
        pick("narrow");

        assertThat(onFx(() -> span("arg 4").getWidth() / span("arg 3").getWidth()))
                .isBetween(1.95, 2.05);
        assertThat(onFx(() -> lookup(".kernarg .guess-wrong")
                        .query()
                        .getBoundsInParent()
                        .getMinY()))
                .isEqualTo(onFx(() -> span("multigrid_sync_arg").getLayoutY()));

        moveTo(span("hostcall_buffer"));

        awaitText("#argument-readout", "hostcall_buffer, 8 bytes at 40");
    }

    @Test
    void overlaysReplaceTheLabelsOfExplicitArguments() {
        show(MODES);

        interact(() -> lookup(".kernarg").<KernargDrawing>query().setOverlays(List.of("", "n = 8")));
        settle();

        assertThat(textIn(".kernarg .role-explicit").lines())
                .containsExactlyInAnyOrder("arg 0 dyn_ptr", "n = 8", "arg 2 y", "arg 3 a", "arg 4 x");
    }

    @Test
    void pickingAFieldLightsItsBytes() {
        show(MODES);
        clickOn("#jump-environment");
        settle();

        clickOn(from(lookup("#kernel-view").queryParent()).lookup("maxThreads").<Node>query());

        assertThat(textIn(".hex-byte:picked").lines()).containsExactlyInAnyOrder("00", "01", "00", "00");
        assertThat(textIn(".hex-readout")).contains("maxThreads: bytes 8 to 11");

        type(KeyCode.UP, 2);

        assertThat(textIn(".hex-byte:picked")).isEqualTo("02");
    }

    @Test
    void pointingAtTheExtraWarpFindsTheMainThread() {
        show(MODES);
        pick("serial_then_parallel:19");
        clickOn("#jump-grid");
        settle();
        GridDrawing drawing = lookup("#grid-drawing").query();
        LaunchGeometry geometry = new LaunchGeometry(1, 256, 64, ExecMode.Known.GENERIC);

        clickOn(onFx(() -> drawing.localToScreen(drawing.centreOf(geometry, 192))));

        awaitText("#thread-role", "Thread 192 (main thread)");
        assertThat(textIn("#block-count")).isEqualTo("set at launch");

        type(KeyCode.LEFT);

        assertThat(Stream.of("#thread-id", "#warp-id", "#lane-id").map(this::textIn))
                .containsExactly("191", "2", "63");
    }

    @Test
    void selectedLaunchBringsItsOwnGridWithOrWithoutAnImage() {
        showTab(View.KERNEL);
        assertThat(textIn("#kernel-view")).contains("No kernels");
        TraceBuilder builder = new TraceBuilder();
        int launch = builder.add(EventKind.LAUNCH, builder.lane(new Lane(0, 0, 0)));
        KernelName otherBuild = KernelName.parse("__omp_offloading_1_2_saxpy_l12");
        builder.set(Column.KERNEL, launch, builder.kernel(new TracedKernel(otherBuild, null)));
        builder.set(Column.BLOCKS, launch, 70_000);
        builder.set(Column.THREADS, launch, 96);
        builder.publish();
        interact(() -> workspace().setTrace(builder.trace(), "launch", List.of()));
        interact(() -> workspace().selection().event(launch));
        settle();

        assertThat(Stream.of("#block-count", "#block-size").map(this::textIn)).containsExactly("70,000", "96");
        assertThat(textIn("#kernel-view")).contains("No open image has this kernel", "warp size is assumed");

        show(MODES);
        interact(() -> workspace().selection().event(launch));
        settle();

        assertThat(Stream.of("#block-count", "#warp-size").map(this::textIn)).containsExactly("70,000", "64");
        assertThat(textIn("#kernel-view")).contains("Inferred").doesNotContain("assumed");
    }

    @Test
    void switchesToTheSameRegionInAnotherImage() {
        show("llvm19-multi-bounds-stripped.exe");
        pick("dot:14");
        ComboBox<ImageKernel> choice = lookup("#kernel-image").query();

        for (int i = 0; i < 3; i++) {
            int index = i;
            interact(() -> choice.getSelectionModel().select(index));
            settle();
            assertThat(textIn("#kernel-identity"))
                    .contains("dot, line 14 on "
                            + choice.getItems().get(i).image().arch());
        }
    }

    @Test
    void partsThatAKernelLacksSayWhy() {
        show("llvm18-x86-templates.exe");

        assertThat(textIn("#kernel-view"))
                .contains("no argument segment", "Only LLVM's OpenMP kernels for GPUs", "no warps");
    }

    private void show(String fixture) {
        open(Fixtures.path("images/" + fixture));
        showTab(View.KERNEL);
    }

    private void pick(String label) {
        interact(() -> {
            DeviceImage image = workspace().images().getFirst();
            image.kernels().stream()
                    .filter(kernel -> kernel.name().label().equals(label))
                    .forEach(kernel -> workspace().selection().kernel(image, kernel));
        });
        settle();
    }

    private Label span(String text) {
        return lookup(".kernarg .span").<Label>queryAll().stream()
                .filter(label -> label.getText().equals(text))
                .findFirst()
                .orElseThrow();
    }
}
