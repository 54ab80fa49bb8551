package org.offscope.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.offscope.live.testing.Traces.launches;
import static org.offscope.live.testing.Traces.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.offscope.live.console.Console;
import org.offscope.live.testing.Processes;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;
import org.offscope.trace.EventKind;
import org.offscope.trace.Trace;

/** The agent as a compute node uses it: preloaded by hand, with no Java around it. */
@Timeout(120)
class AgentAloneTest {
    @TempDir
    Path folder;

    private ProcessBuilder underAgent(Toolchain toolchain, String recording, Object... command) throws IOException {
        return Processes.builder(folder, toolchain.environmentWithAgent(recording), command);
    }

    @ParameterizedTest
    @EnumSource
    void recordsEventsImagesCommandAndStatus(Toolchain toolchain) throws Exception {
        Processes.Result result =
                Processes.run(underAgent(toolchain, "run.offscope", toolchain.program("bug_stale_host"), "a b"));

        Trace trace = load(folder.resolve("run.offscope"));
        assertThat(result).isEqualTo(new Processes.Result(1, "out[10]=0 (wanted 100)\n", ""));
        assertThat(launches(trace)).isOne();
        assertThat(Traces.bytes(trace, EventKind.COPY_TO_DEVICE)).isGreaterThanOrEqualTo(4096);
        assertThat(trace.images()).hasSize(1);
        assertThat(trace.runs().getFirst().command()).endsWith("a b");
        assertThat(Traces.status(trace)).isOne();
        assertThat(folder.toFile().list()).containsExactly("run.offscope");
    }

    @Test
    void sigkillLosesNothingButTheStatus() throws Exception {
        Toolchain llvm = Toolchain.newest();

        Processes.run(underAgent(llvm, "run.offscope", llvm.program("killed"), 3000));

        Trace trace = load(folder.resolve("run.offscope"));
        assertThat(launches(trace)).isEqualTo(3000);
        assertThat(trace.runs().getFirst().exitStatus()).isEmpty();
    }

    /** Run-time packages have only libomp.so.5, while libomptarget looks for libomp.so. */
    @ParameterizedTest
    @EnumSource(names = {"LLVM19", "LLVM22"})
    void omptWorksWithoutTheDevelopmentLink(Toolchain llvm) throws Exception {
        Path runtime = Files.createDirectory(folder.resolve("lib"));
        try (Stream<Path> libraries = Files.list(llvm.program("lib"))) {
            for (Path library : libraries.toList()) {
                if (library.getFileName().toString().matches("libomp(target)?\\.so\\..*")) {
                    Files.copy(library, runtime.resolve(library.getFileName()));
                }
            }
        }
        ProcessBuilder program = underAgent(llvm, "run.offscope", llvm.program("saxpy"));
        program.environment()
                .put("LD_LIBRARY_PATH", runtime + ":" + Agent.library().getParent());

        Processes.run(program);

        assertThat(Traces.bytes(load(folder.resolve("run.offscope")), EventKind.COPY_TO_DEVICE))
                .isEqualTo(8192);
    }

    @ParameterizedTest
    @CsvSource({"OMPI_COMM_WORLD_RANK, 3", "PMI_RANK, 12", "SLURM_PROCID, 5"})
    void nameTakesTheLaunchersRankAndThePid(String variable, int rank) throws Exception {
        Toolchain llvm = Toolchain.newest();
        ProcessBuilder builder = underAgent(llvm, "r%r-p%p-100%%.offscope", llvm.program("saxpy"));
        builder.environment().put("SLURM_PROCID", "0");
        builder.environment().put(variable, String.valueOf(rank));

        Process program = builder.start();
        program.waitFor();

        Trace trace = load(folder.resolve("r" + rank + "-p" + program.pid() + "-100%.offscope"));
        assertThat(trace.lanes()).allMatch(lane -> lane.rank() == rank);
    }

    @Test
    void programsOfOneScriptShareAFileAndTheNextRunReplacesIt() throws Exception {
        Toolchain llvm = Toolchain.newest();
        String script = "\"$0\" 20000 & \"$0\" 3; wait; \"$1\"";
        List<Path> programs = List.of(llvm.program("tiny_launches"), llvm.program("forks"));

        Processes.run(underAgent(llvm, "run.offscope", "bash", "-c", script, programs));
        assertThat(launches(load(folder.resolve("run.offscope")))).isEqualTo(20_008);

        Processes.run(underAgent(llvm, "run.offscope", "true"));
        assertThat(launches(load(folder.resolve("run.offscope")))).isEqualTo(20_008);

        Processes.run(underAgent(llvm, "run.offscope", llvm.program("saxpy")));
        assertThat(launches(load(folder.resolve("run.offscope")))).isOne();
    }

    @Test
    void programRunsOnWhenItCannotOrShouldNotRecord() throws Exception {
        Toolchain llvm = Toolchain.newest();

        Processes.Result refused = Processes.run(underAgent(llvm, "missing/run.offscope", llvm.program("saxpy")));
        Processes.Result dormant = Processes.run(underAgent(llvm, "", llvm.program("saxpy")));

        assertThat(refused.status()).isZero();
        assertThat(refused.err())
                .startsWith("offscope: cannot record to missing/run.offscope")
                .hasLineCount(1);
        assertThat(dormant).isEqualTo(new Processes.Result(0, "saxpy ok y[1023]=2047\n", ""));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void debuggerJoinsAndLeavesTwice() throws Exception {
        Toolchain llvm = Toolchain.newest();
        Process program = underAgent(llvm, "run.offscope", llvm.program("tiny_launches"), 1_000_000, 1000)
                .start();
        try {
            Processes.waitUntil(() -> Session.isUnderAgent(program.pid()));
            for (int visit = 0; visit < 2; visit++) {
                try (Session session = Session.attach(program.pid())) {
                    Console console = new Console(session);
                    console.execute("next");

                    long launch = ((SessionState.HeldAtLaunch) session.state()).launch();
                    assertThat(console.execute("print counter i64[1]")).isEqualTo("counter = " + (launch - 1));
                    assertThat(launches(session.trace())).isEqualTo(launch);
                    assertThatThrownBy(() -> Session.attach(program.pid())).hasMessageContaining("already has");
                }
            }
            int soFar = launches(load(folder.resolve("run.offscope")));
            Processes.waitUntil(() -> launches(load(folder.resolve("run.offscope"))) > soFar);
        } finally {
            program.destroyForcibly();
        }
    }

    @Test
    void libraryNeedsNothingNewerThanGlibc228() throws Exception {
        String dump = Processes.run(Processes.builder(folder, Map.of(), "objdump", "-p", Agent.library()))
                .out();

        assertThat(Pattern.compile("GLIBC_(\\S+)").matcher(dump).results())
                .isNotEmpty()
                .allMatch(version -> version.group(1).matches("2\\.(1?\\d|2[0-8])(\\.\\d+)?"));
        assertThat(Pattern.compile("NEEDED\\s+(\\S+)").matcher(dump).results())
                .map(needed -> needed.group(1))
                .allMatch(name -> name.matches("libc.so.6|libdl.so.2|libpthread.so.0|ld-linux.*|ld64.*"));
    }

    @Test
    void writerStillProducesTheGoldenFile() throws Exception {
        Path sources = Toolchain.ROOT.resolve("device-bridge/live/src");
        String build = "cc -std=c11 -Wall -Wextra -Werror -D_GNU_SOURCE -I\"$0\"/main/c \"$0\"/test/c/write_golden.c"
                + " \"$0\"/main/c/common/*.c -o write && ./write golden";

        assertThat(Processes.run(Processes.builder(folder, Map.of(), "sh", "-c", build, sources)))
                .isEqualTo(new Processes.Result(0, "", ""));
        assertThat(folder.resolve("golden"))
                .hasSameBinaryContentAs(Toolchain.ROOT.resolve("fixtures/recordings/v1-golden.offscope"));
    }
}
