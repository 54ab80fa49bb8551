package org.offscope.app.ui.jump;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.WindowTest;
import org.offscope.app.ui.workspace.Destination;
import org.offscope.app.ui.workspace.View;

class JumpBoxTest extends WindowTest {
    @Test
    void itGoesToAKernelAnEventABufferAndACommand() {
        goTo("demo trace");
        awaitText("#status", "5 launches");

        goTo("clip");
        awaitText("#kernel-identity", "clip, line 43");

        goTo("#30");
        assertThat(onFx(() -> workspace().selection().get().event())).isEqualTo(30);

        goTo("sum");
        showTab(View.MEMORY);
        awaitText("#memory-life-heading", "Life of sum");
    }

    @Test
    void anAddressFindsItsBufferAndAFindingItsEvidence() {
        open(Fixtures.path("logs/llvm19-bug_extension-all-nodebug.log"));

        goTo("0x55ce6eb212e0");
        awaitText("#memory-matches", "0x55ce6eb212d0");

        goTo("mapping-extension");
        awaitText("#finding-details", "overlaps a live mapping");
    }

    @Test
    void nothingMatchingSaysSoAndEscapeGivesUp() {
        goTo("99999999999");
        awaitText("#jump", "Nothing of that name is open");

        push(KeyCode.ESCAPE);

        assertThat(textIn("#jump")).isEmpty();
    }

    @Test
    void aWholeTitleComesBeforeItsLongerRelatives() {
        List<Destination> all = Stream.of("max_rows", "rows_done", "rows", "columns")
                .map(title -> new Destination("Buffer", title, title.equals("columns") ? "beside rows" : "", () -> {}))
                .toList();

        assertThat(NameMatching.best(all, " ROWS "))
                .extracting(Destination::title)
                .containsExactly("rows", "rows_done", "max_rows", "columns");
        assertThat(NameMatching.best(all.reversed(), "buffer rows"))
                .last()
                .extracting(Destination::title)
                .isEqualTo("columns");
    }

    @Test
    void anEventBringsTheHiddenLowerTabsBack() {
        open(Fixtures.path("logs/llvm16-jacobi-all.log"));
        push(KeyCode.CONTROL, KeyCode.J);
        assertThat(textIn("#event-table")).isEmpty();

        goTo("#3");

        assertThat(textIn("#event-table")).isNotEmpty();
    }
}
