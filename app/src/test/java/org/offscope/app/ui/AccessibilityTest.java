package org.offscope.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javafx.scene.AccessibleAttribute;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import org.junit.jupiter.api.Test;
import org.offscope.app.ui.common.Focus;
import org.offscope.app.ui.help.Glossary;
import org.offscope.app.ui.workspace.View;
import org.offscope.trace.timeline.TrackKind;

/** The window without a mouse, without sight, and without knowing the words. */
class AccessibilityTest extends WindowTest {
    private void openEverything() {
        begin(new Startup.Demo());
        clickOn("#toolbar-into");
        awaitText("#step-stack", "kernel");
        goTo("clip:43");
    }

    @Test
    void everyControlHasAName() {
        openEverything();
        Set<String> nameless = new TreeSet<>();
        int seen = 0;
        for (View view : View.values()) {
            showTab(view);
            List<Node> controls =
                    onFx(() -> Focus.candidates(stage().getScene().getRoot()).toList());
            seen += controls.size();
            interact(() ->
                    controls.stream().filter(node -> !hasName(node)).forEach(node -> nameless.add(node.toString())));
        }

        assertThat(seen).isGreaterThan(200);
        assertThat(nameless).isEmpty();
    }

    private static boolean hasName(Node node) {
        return node.getAccessibleText() != null
                || node.queryAccessibleAttribute(AccessibleAttribute.LABELED_BY) != null
                || (node instanceof Labeled labeled && !labeled.getText().isEmpty());
    }

    @Test
    void tabLeavesEveryPane() {
        begin(new Startup.Demo());
        goTo("clip:43");
        for (View view : List.of(View.KERNEL, View.TIMELINE, View.CALLS, View.DEBUG, View.OUTPUT, View.EVENTS)) {
            showTab(view);
            Node pane = lookup("#tab-content-" + view.name()).query();
            List<Node> traps = onFx(() -> Focus.candidates(pane).toList().stream()
                    .filter(AccessibilityTest::keepsTab)
                    .toList());
            assertThat(traps).as(view.title()).isEmpty();
        }
    }

    private static boolean keepsTab(Node control) {
        control.requestFocus();
        control.fireEvent(new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.TAB, false, false, false, false));
        return control.equals(control.getScene().getFocusOwner());
    }

    @Test
    void keysAloneLeadFromTheWelcomePageToALaunchsFields() {
        goTo("demo trace");
        awaitText("#status", "5 launches");
        push(KeyCode.CONTROL, KeyCode.DIGIT2);

        push(KeyCode.CONTROL, KeyCode.DIGIT0).push(KeyCode.DOWN).push(KeyCode.DOWN);
        awaitText("#kernel-title", "main:");
        push(KeyCode.CONTROL, KeyCode.E).push(KeyCode.HOME).push(KeyCode.DOWN);

        awaitText("#inspector", "Map item");
    }

    @Test
    void noShortcutIsGivenTwice() {
        List<KeyCombination> keys = onFx(() -> lookup(".menu-bar").<MenuBar>query().getMenus().stream()
                .flatMap(menu -> menu.getItems().stream())
                .map(MenuItem::getAccelerator)
                .filter(Objects::nonNull)
                .toList());

        assertThat(keys).hasSizeGreaterThan(30).doesNotHaveDuplicates();
    }

    @Test
    void aTermIsExplainedOnHover() {
        begin(new Startup.Demo());
        showTab(View.MEMORY);

        moveTo(inside("#memory-table", "Count"));

        assertThat(onFx(() -> lookup("Count")
                        .lookup((Node node) -> node instanceof Label)
                        .<Label>query()
                        .getTooltip()
                        .getText()))
                .startsWith("Reference count: How many constructs");
    }

    @Test
    void jargonIsExplainedInASentenceAndEverydayWordsAreNot() {
        assertThat(Glossary.explain("2 spills in a generic-spmd kernel").lines())
                .hasSize(2)
                .anyMatch(line -> line.startsWith("Spill: "));
        assertThat(Glossary.explain("copied to the device")).isEmpty();
        assertThat(Stream.of(TrackKind.values())
                        .map(TrackKind::title)
                        .filter(title -> Glossary.explain(title).isEmpty()))
                .containsExactly("Errors");
    }
}
