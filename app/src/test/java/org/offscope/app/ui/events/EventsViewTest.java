package org.offscope.app.ui.events;

import static org.assertj.core.api.Assertions.assertThat;

import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.WindowTest;
import org.offscope.app.ui.workspace.View;

class EventsViewTest extends WindowTest {
    @Test
    void kindsAndWordsFilterTheTable() {
        open(Fixtures.path("logs/llvm16-jacobi-all.log"));

        clickOn("#only-Launches");
        awaitText("#event-count", "20 events");
        clickOn("#event-filter").write("sweep");

        awaitText("#event-count", "10 events");
        assertThat(textIn("#event-table")).contains("sweep:15").doesNotContain("copy_back");
    }

    @Test
    void theKeyboardReachesTheLastOfThousandsOfEventsAndTheLogFollows() {
        open(Fixtures.path("logs/llvm22-tiny_launches-mask16.log"));
        showTab(View.LOG);

        clickOn(inside("#event-table", "Launch")).push(KeyCode.END);

        awaitText("#event-table .table-row-cell:picked", "1,999");
        awaitText("#log-text .line-numbers", "2000");
        assertThat(onFx(() ->
                        lookup("#event-table").<TableView<?>>query().getItems().size()))
                .isLessThan(40);
    }

    @Test
    void downFromAHiddenEventSkipsNoRow() {
        open(Fixtures.path("logs/llvm16-jacobi-all.log"));
        clickOn("#only-Launches");
        clickOn(inside("#event-table", "sweep:15"));
        int firstLaunch = onFx(() -> workspace().selection().get().event());
        interact(() -> workspace().selection().event(firstLaunch - 1));

        push(KeyCode.DOWN);

        assertThat(onFx(() -> workspace().selection().get().event())).isEqualTo(firstLaunch);
    }
}
