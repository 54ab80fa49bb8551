package org.offscope.app.ui.clipping;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.TitledPane;
import javafx.scene.input.ContextMenuEvent;
import javafx.scene.input.KeyCode;
import javafx.scene.paint.Color;
import javafx.stage.Window;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.ui.Startup;
import org.offscope.app.ui.WindowTest;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.workspace.View;

class ClippingTest extends WindowTest {
    @TempDir
    Path folder;

    private String copyTable(String selector) {
        settle();
        interact(() -> {
            Controls.copy("");
            lookup(selector)
                    .query()
                    .fireEvent(
                            new ContextMenuEvent(ContextMenuEvent.CONTEXT_MENU_REQUESTED, 5, 5, 300, 300, true, null));
        });
        interact(() -> Window.getWindows().stream()
                .flatMap(window -> window instanceof ContextMenu menu ? Stream.of(menu) : Stream.empty())
                .toList()
                .forEach(menu -> {
                    menu.getItems().getLast().fire();
                    menu.hide();
                }));
        return clipboard();
    }

    @Test
    void everyKindOfTableIsCopiedAsItReads() {
        begin(new Startup.Demo());
        showTab(View.OVERVIEW);
        assertThat(copyTable("#overview .listing"))
                .startsWith("Kernel\tSource\tMode")
                .contains("main:13\tpipeline.c:13\tspmd\t3\t2 × 32");
        assertThat(copyTable("#navigator")).contains("Kernels 5\n", "  main:9 1× spmd\n");

        showTab(View.KERNEL_TABLE);
        assertThat(copyTable("#kernel-table")).contains("Processor\tRegisters", "clip:43\tgeneric\tgfx90a");
        showTab(View.MEMORY);
        assertThat(copyTable("#memory-life")).contains("Created by map(alloc)");
        showTab(View.CALLS);
        assertThat(copyTable("#call-tree"))
                .startsWith("Function\tLevel")
                .contains("\n__kmpc_target_init\t0", "\n    __kmpc_for_static_init_4\t2");
        showTab(View.FINDINGS);
        assertThat(copyTable("#findings .list-view")).startsWith("note ");
        showTab(View.KERNEL);
        goTo("clip");
        interact(() -> lookup("#argument-list").<TitledPane>query().setExpanded(true));
        assertThat(copyTable("#argument-list .content > *").lines())
                .hasSize(2)
                .allMatch(line -> line.split("\t", -1).length == 4);
    }

    @Test
    void theKeyCopiesTheSelectedRow() {
        begin(new Startup.Demo());
        clickOn(inside("#event-table", "Allocate"));

        push(KeyCode.CONTROL, KeyCode.C);

        assertThat(clipboard()).startsWith("3\tAllocate\ta\t").doesNotContain("\n");
    }

    @Test
    void namesStayTextInASpreadsheet() {
        assertThat(TableCopying.line(List.of("=1+1", "@x", "-a", " +b", "\"=c\"", "a\tb\nc", "-1.5e3", "+8")))
                .isEqualTo("'=1+1\t'@x\t'-a\t' +b\t'\"=c\"\ta b c\t-1.5e3\t+8");
    }

    @Test
    void aChartIsSavedInItsColoursAndLabelledSimulated() throws IOException {
        begin(new Startup.Demo());
        showTab(View.TIMELINE);
        Node chart = lookup("#timeline-chart").query();
        ChartPictures pictures = onFx(() -> new ChartPictures(workspace(), stage().getScene()));

        interact(() -> pictures.save(chart, folder.resolve("chart.png")));
        settle();

        BufferedImage image = ImageIO.read(folder.resolve("chart.png").toFile());
        assertThat((double) image.getWidth())
                .isGreaterThan(chart.getLayoutBounds().getWidth());
        int[] pixels = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
        assertThat(IntStream.of(pixels)
                        .distinct()
                        .mapToObj(rgb -> Color.rgb(rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255)))
                .contains(Palette.GREEN, Palette.BLUE, Palette.PINK);
        assertThat(onFx(() -> pictures.captionOf(chart))).isEqualTo("Timeline: pipeline.offscope (simulated)");
    }
}
