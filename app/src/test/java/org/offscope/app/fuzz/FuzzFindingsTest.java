package org.offscope.app.fuzz;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.offscope.live.testing.Toolchain;

/** The inputs that once broke a reader. Each lies in the folder of its target. */
@Timeout(60)
class FuzzFindingsTest {
    static List<Path> findings() throws IOException {
        try (Stream<Path> files = Files.walk(Toolchain.ROOT.resolve("fixtures/fuzz"))) {
            return files.filter(file -> file.toString().endsWith(".gz"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("findings")
    void itIsReadOrRefused(Path file) throws Exception {
        String target = String.valueOf(file.getName(file.getNameCount() - 2));
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            byte[] bytes = in.readAllBytes();

            assertThatCode(() -> Targets.feed(target, bytes)).doesNotThrowAnyException();
        }
    }
}
