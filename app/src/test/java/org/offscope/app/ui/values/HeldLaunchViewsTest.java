package org.offscope.app.ui.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import javafx.scene.control.ComboBox;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.live.LiveWindowTest;
import org.offscope.app.ui.workspace.View;
import org.offscope.live.testing.Toolchain;

class HeldLaunchViewsTest extends LiveWindowTest {
    private void choose(String list, String label) {
        interact(() -> {
            ComboBox<Object> choices = lookup(list).queryComboBox();
            choices.setValue(choices.getItems().stream()
                    .filter(item -> choices.getConverter().toString(item).startsWith(label))
                    .findFirst()
                    .orElseThrow());
        });
        settle();
    }

    private void holdAtFirstLaunch(String program, View view) throws IOException {
        debug(Toolchain.newest().request(program));
        push(KeyCode.F10);
        awaitState("Held at launch 1");
        showTab(view);
    }

    @Test
    void theValuesFollowTheSelectedBufferInItsOwnType() throws IOException {
        debug(Toolchain.newest().request("bug_stale_host"));
        push(KeyCode.F10);
        awaitState("Held at launch 1");
        push(KeyCode.SHIFT, KeyCode.F11);
        awaitState("Held after launch 1");
        showTab(View.VALUES);

        clickOn(inside("#navigator", "in[0:n]"));
        awaitText("#value-totals", "512 values: 0 differ");
        clickOn(inside("#navigator", "out[0:n]"));

        awaitText("#value-totals", "512 values: 511 differ");
        assertThat(textIn("#tab-content-VALUES")).contains("i32").doesNotContain("inferred");
    }

    @Test
    void anEditedValueChangesWhatTheProgramPrints() throws IOException {
        debug(Toolchain.newest().request("tiny_launches", 10));
        console("break main launch 5");
        awaitText("#console-transcript", "reakpoint");
        push(KeyCode.F5);
        awaitState("Held at launch 5");
        showTab(View.VALUES);
        choose("#value-type", "i64");
        assertThat(textIn("#value-table .table-row-cell").lines()).containsExactly("counter", "0", "4", "4");

        doubleClickOn(inside("#value-table", "4")).write("500").push(KeyCode.ENTER);
        awaitText("#value-table", "500");
        settle();
        push(KeyCode.F5);

        awaitOutput("counter=506");
    }

    @Test
    void copiesAreComparedInEveryForm() throws IOException {
        holdAtFirstLaunch("saxpy", View.VALUES);
        choose("#value-buffer", "y[0:n]");
        choose("#value-form", "Table");
        assertThat(textIn("#value-totals")).isEqualTo("1,024 values: 0 differ, 0 NaNs");

        push(KeyCode.SHIFT, KeyCode.F11);
        awaitText("#value-totals", "1,023 differ");
        console("set y f32[1] nan");
        awaitText("#value-totals", "1 NaN");
        assertThat(textIn("#value-table .table-row-cell:nan")).isEqualTo("y[1]\n1.0\nNaN\nNaN");

        choose("#value-form", "Hex");
        assertThat(textIn("#hex-table")).contains("0000803f 0000c07f 0000a040 0000e040");
        choose("#value-form", "Plot");
        moveTo("#value-plot");
        awaitText("#value-hint", "host 1.0   device ");
        choose("#value-form", "Picture");
        moveTo("#value-heat-map").moveBy(-60, -60);
        awaitText("#value-hint", "host 1.0   device ");
    }

    private List<String> overlaysIn(String build) throws IOException {
        holdAtFirstLaunch("modes", View.KERNEL);
        awaitText("#argument-values", "2.0");
        open(Fixtures.path("images/" + build));

        choose("#kernel-image", "gfx90a");
        awaitText(".kernarg", "n = 8");
        return textIn(".kernarg .role-explicit").lines().toList();
    }

    @Test
    void argumentsOfAHostRunLieOverAnAmdBuildAfterItsHiddenFirst() throws IOException {
        assertThat(overlaysIn("llvm19-gfx90a-modes-dwarf.exe"))
                .hasSize(5)
                .contains("launch environment", "n = 8", "a = 2.0");
    }

    @Test
    void aBuildFromBeforeTheHiddenArgumentGetsThemFromOffsetZero() throws IOException {
        assertThat(overlaysIn("llvm16-gfx90a-modes-debug.exe")).hasSize(4).contains("n = 8", "a = 2.0");
    }

    @Test
    void attachedPointersAreNoDifference() throws IOException {
        debug(Toolchain.newest().request("mistakes", "lost_pointee"));
        push(KeyCode.F10);
        awaitState("Held at launch 1");
        showTab(View.VALUES);
        choose("#value-buffer", "f,");

        awaitText("#value-table", "f.values");
        assertThat(textIn("#value-totals")).contains("0 differ");
    }
}
