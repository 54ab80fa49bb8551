package org.offscope.trace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.trace.InputException;

class SourceTest {
    @TempDir
    Path folder;

    private Path create(String name) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.createFile(folder.resolve(name));
    }

    @Test
    void aMovedFileIsFoundByTheLongestEndOfItsPath() throws IOException {
        create("flux.c");
        Path wanted = create("solver/flux.c");

        assertThat(SourceFinder.find("/cluster/project/solver/flux.c", List.of(folder)))
                .contains(wanted);
    }

    @Test
    void sourcesBesideABuildFolderAreFound() throws IOException {
        Path wanted = create("src/flux.c");

        assertThat(SourceFinder.find("flux.c", List.of(create("build/app").getParent())))
                .contains(wanted);
    }

    @Test
    void aRelativeNameIsFoundWhereTheProgramWasCompiled() throws Exception {
        Path source = Files.writeString(create("project/flux.c"), "int main(void) {}");
        Path program = create("elsewhere/app");
        assertThat(new ProcessBuilder("gcc", "-g", "flux.c", "-o", program.toString())
                        .directory(source.getParent().toFile())
                        .start()
                        .waitFor())
                .isZero();

        assertThat(SourceFinder.findAsCompiled("flux.c", program)).contains(source.toRealPath());
        assertThat(SourceFinder.findAsCompiled("flux.c", source)).isEmpty();
    }

    @Test
    void namesThatAreNoFilesFindNothing() {
        for (String name : List.of("/dev/zero", "bad\0name", "", "missing.c")) {
            assertThat(SourceFinder.find(name, List.of(folder))).isEmpty();
        }
    }

    @Test
    void targetRegionsAreToldFromDataConstructsInAWindowsFile() throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.c"),
                "\uFEFF#pragma omp target\r\n#pragma omp target data map(a)\r\n  !$OMP TARGET TEAMS\r\n#pragma omp declare target\r\n");

        SourceFile source = SourceFile.read(file);

        assertThat(IntStream.rangeClosed(0, 5).filter(source::startsTargetRegion))
                .containsExactly(1, 3);
    }

    @Test
    void aHugeFileIsRefused() throws IOException {
        Path file = Files.write(folder.resolve("huge.c"), new byte[SourceFile.MAX_BYTES + 1]);

        assertThatThrownBy(() -> SourceFile.read(file))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("8 MiB");
    }
}
