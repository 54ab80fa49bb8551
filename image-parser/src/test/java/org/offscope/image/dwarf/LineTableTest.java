package org.offscope.image.dwarf;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.io.Bytes;

class LineTableTest {
    private static final Path PROGRAM =
            Path.of(System.getProperty("offscope.root"), "fixtures/images/llvm19-gfx90a-modes-dwarf.exe");

    private static byte[] section(String name) throws IOException {
        ElfFile elf = ElfFile.parse(new Bytes(MemorySegment.ofArray(Files.readAllBytes(PROGRAM)), "the program"));
        return elf.contents(elf.section(name)).segment().toArray(ValueLayout.JAVA_BYTE);
    }

    private static List<LineTable.Row> read(byte[] units) throws IOException {
        return LineTable.read(MemorySegment.ofArray(units), MemorySegment.ofArray(section(".debug_line_str")));
    }

    /** The expected lines are those of GNU addr2line 2.40. */
    @ParameterizedTest
    @CsvSource({"0x132b, 15", "0x1440, 12", "0x1573, 13", "0x1753, 27", "0x187f, 24"})
    void anAddressHasTheLineThatBinutilsGives(long address, int line) throws IOException {
        FileLine found = LineTable.lineAt(read(section(".debug_line")), address, false);

        assertThat(found.file()).endsWith("modes.c");
        assertThat(found.line()).isEqualTo(line);
    }

    @Test
    void aDamagedTableGivesNoMoreRowsThanItHasBytes() throws IOException {
        byte[] whole = section(".debug_line");
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            byte[] damaged = whole.clone();
            random.ints(3, 0, whole.length).forEach(at -> damaged[at] = (byte) random.nextInt());

            assertThat(read(damaged)).hasSizeLessThan(whole.length);
        }
    }
}
