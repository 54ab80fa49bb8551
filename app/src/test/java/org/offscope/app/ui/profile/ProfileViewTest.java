package org.offscope.app.ui.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import javafx.scene.control.TableView;
import org.junit.jupiter.api.Test;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.WindowTest;
import org.offscope.app.ui.workspace.TimeRange;
import org.offscope.trace.Progress;
import org.offscope.trace.timeline.Axis;
import org.offscope.trace.timeline.Timeline;
import org.offscope.trace.timeline.TimelineIndex;
import org.offscope.trace.timing.TimeProfile;

class ProfileViewTest extends WindowTest {
    private List<String> kernels() {
        return onFx(() -> lookup("#profile-by-kernel").<TableView<TimeProfile.Row>>query().getItems().stream()
                .map(TimeProfile.Row::label)
                .toList());
    }

    @Test
    void theOverviewLeadsToTablesThatSortAndFollowTheTimelinesRange() {
        open(Fixtures.path("profiles/nsys-gpu-trace/input.csv"));
        awaitText("#overview", "Copies took 800.00 µs of 3.40 ms");
        clickOn(inside("#overview", "Times by kernel, variable and line"));
        awaitText("#profile", "104.59 µs");
        assertThat(kernels()).containsExactly("lattice_stream:77", "lattice_walls:109");

        TableView<TimeProfile.Row> table = lookup("#profile-by-kernel").query();
        interact(() -> table.getColumns().stream()
                .filter(column -> column.getText().equals("Count"))
                .forEach(table.getSortOrder()::add));
        assertThat(kernels()).containsExactly("lattice_walls:109", "lattice_stream:77");

        // The first kernel starts 1.2 ms after the first copy.
        Timeline timeline =
                new TimelineIndex(onFx(workspace()::trace), Axis.TIME).update(Integer.MAX_VALUE, Progress.NONE);
        interact(() -> workspace().timeRange().set(new TimeRange(timeline, 1_100_000, 1_300_000, "one kernel")));
        awaitText("#profile", "Kernels took 41.22 µs of 41.22 µs");
    }
}
