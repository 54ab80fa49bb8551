package org.offscope.app.ui.stepping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.offscope.app.ui.FrameTimer.onFx;

import javafx.geometry.Bounds;
import javafx.geometry.Point2D;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Slider;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.Region;
import org.junit.jupiter.api.Test;
import org.offscope.app.shared.Example;
import org.offscope.app.ui.Startup;
import org.offscope.app.ui.WindowTest;
import org.offscope.app.ui.workspace.View;
import org.offscope.trace.Aspect;
import org.offscope.trace.Trace;

/** The journeys through a kernel, on the bundled demos. Each expected value follows from their sources. */
class SteppingTest extends WindowTest {
    private void awaitStopAt(String code) {
        awaitText("#source-text .stop-line", code);
        settle();
    }

    private void debugTheRace() {
        begin(new Startup.Demo(Example.RACE));
        awaitText("#finding-details", "Debug this access");
        settle();
        push(KeyCode.CONTROL, KeyCode.SHIFT, KeyCode.F).push(KeyCode.ENTER);
        awaitStopAt("change += step * step;");
    }

    private void type(String field, String text) {
        interact(() -> {
            TextField input = lookup(field).query();
            input.setText(text);
            input.requestFocus();
        });
        push(KeyCode.ENTER);
    }

    @Test
    void theUsualKeysStepThroughARecording() {
        begin(new Startup.Demo());
        push(KeyCode.F11);
        awaitText("#step-stack", "kernel main:9");
        awaitText("#session-state", "Stopped: block 0 thread 0");
        assertThat(textIn("#thread-map")).contains("runs: 32");
        push(KeyCode.F11);
        awaitStopAt("a[i] = i;");
        assertThat(textIn("#thread-map")).contains("runs: 1", "waits at barrier 0: 31");
        clickOn("#show-instructions");
        awaitText("#instructions .list-cell:current", "10  ");
        clickOn(inside("#debug", "Registers"));
        awaitText("#step-details", "DebugIndentionLevel 0");
        push(KeyCode.F5);
        awaitText("#toolbar-continue", "Replay");
        clickOn(inside("#status", "Back to the recording"));
        awaitText("#status", "5 launches");
    }

    @Test
    void aReplayThatStandsStillOrWasStoppedIsNoFailure() {
        begin(new Startup.Demo());
        clickOn("#toolbar-into");
        awaitText("#session-state", "block 0 thread 0");
        showTab(View.OVERVIEW);
        awaitText("#verdict", "No errors and no warnings so far.");
        clickOn("#toolbar-stop");
        awaitText("#overview", "The replay was stopped");
        awaitText("#verdict", "No errors and no warnings.");
    }

    @Test
    void aReplayHasItsRecordingsDebugKindUntilASwitchIsFlipped() {
        begin(new Startup.Demo());
        awaitText("#tab-content-CALLS", "__kmpc_target_init");
        clickOn("#toolbar-continue");
        awaitText("#session-state", "Exited");
        assertThat(workspace().trace().tells(Aspect.CALLS)).isTrue();
        Trace traced = workspace().trace();

        clickOn("#switch-function-tracing").clickOn("#toolbar-continue");
        await(() -> !workspace().trace().equals(traced) && !workspace().isLive());
        assertThat(workspace().trace().tells(Aspect.CALLS)).isFalse();

        clickOn("#switch-assertions");
        begin(new Startup.Demo(Example.RACE));
        await(() -> !lookup("#switch-assertions").<CheckBox>query().isSelected());
    }

    @Test
    void aRaceIsUnderlinedAndSteppedInto() {
        debugTheRace();

        assertThat(textIn("#source-text .stop-line")).contains("step = 20.0", "Data race: change");
        assertThat(textIn("#source-text .under-error")).contains("change += step * step;");
        assertThat(textIn("#step-variables")).containsSubsequence("around", "160.0");
        assertThat(textIn("#findings")).contains("1 error");
        type("#thread-colour", "j");
        awaitText("#thread-map", "to 5");
    }

    @Test
    void aConditionFromTheGutterStopsItsThread() {
        begin(new Startup.Demo(Example.RACE));
        awaitText("#source-text .marked-line", "change += step");
        settle();
        rightClickOn("#breakpoint-line-14").clickOn("Condition…");
        type("#breakpoint-condition", "j ==");
        assertThat(lookup("#breakpoint-condition").tryQuery()).isPresent();
        type("#breakpoint-condition", "j == 6 && i == 20");
        await(() -> lookup("#breakpoint-condition").tryQuery().isEmpty());
        clickOn("#toolbar-continue");

        awaitStopAt("next = 0.0");
        clickOn("#toolbar-over");
        awaitStopAt("to[j][i] = next;");
        awaitText("#source-text", "step = -20.0");
        clickOn("#toolbar-back");
        awaitStopAt("step = next");
    }

    @Test
    void aCellLeadsToItsWritesAndAWriteToItsThread() {
        begin(new Startup.Demo(Example.RACE));
        awaitText("#navigator", "Buffers");
        clickOn(inside("#navigator", "v"));
        awaitText("#value-totals", "768 values: 61 changed");
        // The first picture's cells are square, and it begins 14 pixels in and 24 down.
        Point2D cell = onFx(() -> {
            Region map = lookup("#value-heat-map").query();
            double size = Math.min((Math.floor((map.getWidth() - 14) / 3) - 14) / 32, (map.getHeight() - 58) / 24);
            return map.localToScreen(14 + 3.5 * size, 24 + 1.5 * size);
        });
        moveTo(cell);
        awaitText("#value-hint", "v[1][3]   before 20.0   after 40.0   difference 20");
        clickOn(cell);
        clickOn(inside("#history", "40.0"));

        awaitStopAt("j = 1, i = 3, next = 40.0");
        showTab(View.VALUES);
        interact(() -> lookup("#launch-slider").<Slider>query().setValue(1));
        awaitText("#launch-caption", "Launch 2 of");
        awaitText("#value-totals", "0 changed");
    }

    @Test
    void theKernelPageHasOccupancyAndTheLaunchsValues() {
        begin(new Startup.Demo(Example.HOSTCALL));
        awaitText("#hostcall", "offset 40");
        assertThat(textIn("#resources")).contains("VGPRs", "SGPRs", "LDS", "Scratch", "limited by");
        assertThat(textIn("#navigator").lines().filter(line -> line.startsWith("main:")))
                .containsExactlyInAnyOrder("main:9", "main:13", "main:17");

        clickOn(inside("#navigator", "main:17"));
        awaitText("#argument-values", "sum");
    }

    @Test
    void aComplaintMovesNothing() {
        begin(new Startup.Demo());
        Bounds before = onFx(() -> lookup("#navigator")
                .query()
                .localToScene(lookup("#navigator").query().getLayoutBounds()));
        interact(() -> workspace().complaint().set("something happened."));
        awaitText("#complaint", "something");

        assertThat(onFx(() -> lookup("#navigator")
                        .query()
                        .localToScene(lookup("#navigator").query().getLayoutBounds())))
                .isEqualTo(before);
    }
}
