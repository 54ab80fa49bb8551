package org.offscope.app.ui.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.app.Fixtures;

class StoreTest {
    private static final RunConfiguration JACOBI = new RunConfiguration(
            List.of("./jacobi", "--size", "two words"),
            "/home/user/jacobi",
            Map.of("OMP_NUM_TEAMS", "4"),
            true,
            false,
            true);

    @TempDir
    Path folder;

    private Store store() {
        return new Store(folder, folder);
    }

    private static String sample(String name) throws IOException {
        return Files.readString(Fixtures.path("settings/version-1/" + name));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void versionOneOpensWhole(boolean editedOnWindows) throws IOException {
        for (String name : List.of("settings.json", "state.json")) {
            Files.writeString(
                    folder.resolve(name),
                    editedOnWindows ? "\uFEFF" + sample(name).replace("\n", "\r\n\r\n") : sample(name));
        }
        try (Store store = store()) {
            assertThat(store.nextProblem()).isEmpty();
            assertThat(store.settings().get()).isEqualTo(new Settings(1, Settings.Look.DARK, List.of(JACOBI)));
            assertThat(store.state().get().layout())
                    .isEqualTo(new WindowLayout(
                            1200,
                            700,
                            false,
                            new WindowLayout.Side(true, 240),
                            new WindowLayout.Side(false, 300),
                            new WindowLayout.Side(true, 200)));
            assertThat(store.state().get().recent())
                    .extracting(RecentFiles::title)
                    .containsExactly("jacobi, run.log");
        }
    }

    @Test
    void aRunSurvivesTheWayToARequestAndBack() {
        assertThat(RunConfiguration.of(JACOBI.toRequest())).isEqualTo(JACOBI);
    }

    @Test
    void twoWindowsKeepEachOthersEntries() {
        Store second = store();
        try (Store first = store()) {
            first.state().change(state -> state.withRecent(new RecentFiles(List.of("/a \"é\"\n.log"))));
        }
        second.state().change(state -> state.withRecent(new RecentFiles(List.of("/b.log"))));
        second.close();

        try (Store third = store()) {
            assertThat(third.state().get().recent())
                    .flatExtracting(RecentFiles::paths)
                    .containsExactly("/b.log", "/a \"é\"\n.log");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "\0\0\0",
                "null",
                "[]",
                "{}",
                "{\"version\": 1}",
                "{\"version\": \"one\"}",
                "{\"version\": 1, \"theme\": \"pink\", \"runs\": []}",
                "{\"version\": 1, \"theme\": \"dark\", \"runs\": [null]}",
                "{\"version\": 1, \"theme\": \"dark\", \"runs\": [{\"command\": []}]}"
            })
    void aDamagedFileIsSetAsideWhole(String damaged) throws IOException {
        Files.writeString(folder.resolve("settings.json.damaged"), "an earlier one");
        Files.writeString(folder.resolve("settings.json"), damaged);

        try (Store store = store()) {
            assertThat(store.settings().get()).isEqualTo(Settings.DEFAULT);
            assertThat(store.nextProblem().orElseThrow()).contains("set aside as settings.json.damaged-2");
            store.settings().change(settings -> settings.withRun(JACOBI));
        }

        assertThat(folder.resolve("settings.json.damaged")).hasContent("an earlier one");
        assertThat(Files.readString(folder.resolve("settings.json.damaged-2"))).isEqualTo(damaged);
        assertThat(folder.resolve("settings.json")).content().contains("./jacobi");
    }

    @Test
    void aFileCutAnywhereIsSetAside() throws IOException {
        String whole = sample("state.json").strip();
        for (int length = 0; length < whole.length(); length += 7) {
            Files.writeString(folder.resolve("state.json"), whole.substring(0, length));
            try (Store store = store()) {
                assertThat(store.state().get()).isEqualTo(WindowState.DEFAULT);
                assertThat(store.nextProblem().orElseThrow()).contains("was damaged");
            }
        }
    }

    @Test
    void aNewerReleasesFileIsLeftAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("settings.json"), "{\"version\": 2}");

        try (Store store = store()) {
            assertThat(store.nextProblem().orElseThrow()).contains("newer Offscope");
            store.settings().change(settings -> settings.withTheme(Settings.Look.DARK));
            assertThat(store.settings().get().theme()).isEqualTo(Settings.Look.DARK);
        }

        assertThat(file).hasContent("{\"version\": 2}");
    }

    @Test
    void aFolderThatCannotBeMadeIsToldOnce() throws IOException {
        Path blocked = Files.writeString(folder.resolve("file"), "").resolve("offscope");
        Store store = new Store(blocked, blocked);
        store.settings().change(settings -> settings.withTheme(Settings.Look.DARK));
        store.settings().change(settings -> settings.withTheme(Settings.Look.LIGHT));
        store.close();

        assertThat(store.nextProblem().orElseThrow()).startsWith("settings are not saved");
        assertThat(store.nextProblem()).isEmpty();
    }

    @Test
    void theFoldersAreXdgsAndTheFilesPrivate() throws IOException {
        try (Store store = Store.of(Map.of(
                "HOME", folder.toString(), "XDG_CONFIG_HOME", "relative", "XDG_STATE_HOME", folder + "/state"))) {
            store.settings().change(settings -> settings.withRun(JACOBI));
            store.state().change(state -> state.withRecent(new RecentFiles(List.of("/a"))));
        }

        assertThat(folder.resolve("state/offscope/state.json")).exists();
        assertThat(Files.getPosixFilePermissions(folder.resolve(".config/offscope/settings.json")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
}
