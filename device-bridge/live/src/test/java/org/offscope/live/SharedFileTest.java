package org.offscope.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.offscope.live.testing.Traces.launches;
import static org.offscope.live.testing.Traces.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.live.testing.Processes;
import org.offscope.live.testing.Toolchain;
import org.offscope.trace.Trace;

/** What happens when a recording's file is not the program's alone. */
@Timeout(120)
class SharedFileTest {
    private final Toolchain llvm = Toolchain.newest();

    @TempDir
    Path folder;

    private ProcessBuilder underAgent(Object... command) throws IOException {
        return Processes.builder(folder, llvm.environmentWithAgent("run.offscope"), command);
    }

    private ProcessBuilder rank(int rank) throws IOException {
        ProcessBuilder builder = underAgent(llvm.program("tiny_launches"), rank + 1);
        builder.environment().put("PMI_RANK", Integer.toString(rank));
        return builder;
    }

    private void shell(String script) throws Exception {
        assertThat(Processes.run(Processes.builder(folder, Map.of(), "sh", "-c", script))
                        .status())
                .isZero();
    }

    private static void step(Process job) throws IOException {
        job.getOutputStream().write('\n');
        job.getOutputStream().flush();
        assertThat(job.inputReader().readLine()).isEqualTo("step");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ": >run.offscope",
                "truncate -s 100000 run.offscope",
                "cp earlier run.offscope",
                "yes | head -c 9000000 >run.offscope",
                "printf '\\0\\0\\0\\0' | dd of=run.offscope bs=1 seek=32 conv=notrunc"
            })
    void programRunsOnAndLeavesTheNewContentAlone(String damage) throws Exception {
        Process job = underAgent(llvm.program("job"), "steps").start();
        assertThat(job.inputReader().readLine()).isEqualTo("step");
        shell("cp run.offscope earlier");
        step(job);

        shell(damage + " && cp run.offscope damaged");
        step(job);
        step(job);
        job.getOutputStream().close();

        assertThat(job.inputReader().lines())
                .as("its own SIGBUS still reaches its handler")
                .containsExactly("07");
        assertThat(job.waitFor()).isEqualTo(5);
        assertThat(job.errorReader().lines())
                .singleElement()
                .asString()
                .contains("recording ends here", "emptied or overwritten");
        // Where the header is still its own, the writer learns of the cut only when it next stores a record.
        int header = damage.startsWith("truncate") ? 64 : 0;
        shell("cmp -i " + header + " run.offscope damaged");
    }

    @Test
    void sigbusWithoutAHandlerStillKills() throws Exception {
        Process job = underAgent(llvm.program("job"), "checkpoint").start();
        assertThat(job.inputReader().readLine()).isEqualTo("ready");

        shell("kill -BUS " + job.pid());

        assertThat(job.waitFor()).isEqualTo(128 + 7);
    }

    @ParameterizedTest
    @CsvSource({"0, 1, 2", "2, 1, 0", "1, 2, 0"})
    void ranksWithOneNameEachKeepAFileInAnyOrderAndAgainInTheNextJob(int first, int second, int third)
            throws Exception {
        for (int job = 0; job < 2; job++) {
            String said = "";
            for (int rank : List.of(first, second, third)) {
                said += Processes.run(rank(rank)).err();
            }

            assertThat(said).contains("run.1.offscope", "run.2.offscope");
            assertEachRankHasItsFile(3);
        }
    }

    @Test
    void ranksThatStartAtOnceDoToo() throws Exception {
        List<Process> ranks = new ArrayList<>();
        for (int rank = 7; rank >= 0; rank--) {
            ranks.add(rank(rank).start());
        }
        for (Process rank : ranks) {
            assertThat(rank.waitFor()).isZero();
        }

        assertEachRankHasItsFile(8);
    }

    private void assertEachRankHasItsFile(int ranks) throws IOException {
        assertThat(folder.toFile().list()).hasSize(ranks);
        for (int rank = 0; rank < ranks; rank++) {
            Trace trace = load(folder.resolve(rank == 0 ? "run.offscope" : "run." + rank + ".offscope"));
            assertThat(launches(trace)).isEqualTo(rank + 1);
            assertThat(trace.runs().getFirst().rank()).isEqualTo(rank);
        }
    }

    @Test
    void runningProgramKeepsItsNameAndSoDoesAFileOfTheUser() throws Exception {
        Path own = Files.writeString(folder.resolve("run.1.offscope"), "notes");
        Process job = underAgent(llvm.program("job"), "checkpoint").start();
        assertThat(job.inputReader().readLine()).isEqualTo("ready");

        Recorder.run(llvm.request("tiny_launches", 9).withRecording(folder.resolve("run.offscope")));
        job.getOutputStream().close();

        assertThat(job.waitFor()).isEqualTo(7);
        assertThat(own).hasContent("notes");
        assertThat(launches(load(folder.resolve("run.offscope")))).isOne();
        assertThat(launches(load(folder.resolve("run.2.offscope")))).isEqualTo(9);
    }

    /** LLVM's runtimes write files of their own, and do not survive such limits. */
    @ParameterizedTest
    @ValueSource(ints = {0, 8, 100})
    void smallLimitOnFileSizeNeverKillsTheProgram(int blocks) throws Exception {
        String script = "(ulimit -f $0 && exec \"$@\") 2>&1 | cat";
        Path program = Toolchain.GCC.program("tiny_launches");

        Processes.Result result = Processes.run(Processes.builder(
                folder, Toolchain.GCC.environmentWithAgent("run.offscope"), "sh", "-c", script, blocks, program, 5000));

        assertThat(result.out()).contains("File too large", "counter=5000");
    }
}
