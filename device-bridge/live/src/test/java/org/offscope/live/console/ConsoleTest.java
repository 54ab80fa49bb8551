package org.offscope.live.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.offscope.live.DebuggerException;
import org.offscope.live.Session;
import org.offscope.live.SessionState;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;

@Timeout(120)
class ConsoleTest {
    private static Console heldBeforeLoad(Session session) throws InterruptedException {
        session.awaitStop();
        return new Console(session);
    }

    @ParameterizedTest
    @EnumSource(names = "GCC", mode = EXCLUDE)
    void stepsThroughAKernelAndChangesItsResult(Toolchain llvm) throws Exception {
        try (Session session = Session.start(llvm.request("saxpy"))) {
            Console console = heldBeforeLoad(session);

            assertThat(console.execute("next")).isEqualTo("Held at launch 1 of saxpy:12 (saxpy.c:12)");
            assertThat(console.execute("args")).containsPattern("n +firstprivate.* 0x400 \\(i32 1024\\)");
            assertThat(console.execute("maps")).hasLineCount(2).containsPattern("y\\[0:n] +4096 bytes +host 0x");
            assertThat(console.execute("set x f32[1] 0.25")).isEqualTo("x[1] = 0.25");
            assertThat(console.execute("print y f32[3]")).isEqualTo("y = 1.0, 1.0, 1.0");
            assertThat(console.execute("finish")).startsWith("Held after launch 1 of saxpy:12");
            assertThat(console.execute("print y f32[3]")).isEqualTo("y = 1.0, 1.5, 5.0");
            console.execute("set y f32[1023] nan");
            assertThat(console.execute("continue")).isEqualTo("Exited with status 1");
            assertThat(Traces.stdout(session.trace())).isEqualTo("saxpy WRONG y[1023]=nan\n");
        }
    }

    @Test
    void breakpointsCountEachKernelsLaunchesAndCanBeDeleted() throws Exception {
        try (Session session = Session.start(Toolchain.newest().request("jacobi"))) {
            Console console = heldBeforeLoad(session);

            assertThat(console.execute("break jacobi.c:26 launch 2")).isEqualTo("Breakpoint 1 at jacobi.c:26 launch 2");
            console.execute("break sweep launch 4");
            console.execute("break copy_back launch 9");
            assertThat(console.execute("break swep")).contains("matches no kernel", "sweep:15");
            assertThat(console.execute("continue")).startsWith("Held at launch 2 of copy_back:26");
            // This kernel has no map clause: u is a pointer into a mapping made elsewhere.
            assertThat(console.execute("print u f64[2]")).isEqualTo("u = 100.0, 100.0");
            assertThat(console.execute("next")).startsWith("Held at launch 3 of sweep:15");
            console.execute("delete 2");
            assertThat(console.execute("break")).hasLineCount(3).contains("3  copy_back launch 9");
            assertThat(console.execute("delete 4")).isEqualTo("Deleted the breakpoint at swep");
            assertThat(console.execute("continue")).startsWith("Held at launch 9 of copy_back");
            console.execute("break sweep");
            console.execute("delete");
            assertThat(console.execute("continue")).isEqualTo("Exited with status 0");
        }
    }

    @ParameterizedTest
    @EnumSource(
            names = {"GCC", "LLVM13"},
            mode = EXCLUDE) // Neither keeps the name of a member's section.
    void membersAndScopedGlobalsGoByTheirSourceNames(Toolchain llvm) throws Exception {
        try (Session session = Session.start(llvm.request("members"))) {
            Console console = heldBeforeLoad(session);
            console.execute("break Field<double>::operator()");

            assertThat(console.execute("continue")).startsWith("Held at launch 1 of grid::Field<double>::operator()");
            assertThat(console.execute("print cells f64[2]")).isEqualTo("cells = 1.5, 2.5");
            assertThat(console.execute("print weights f32[2]")).isEqualTo("weights = 3.0, 4.0");
            assertThat(console.execute("print limits::gain i32")).isEqualTo("limits::gain = 7");
            assertThat(console.execute("maps"))
                    .contains("limits::gain", "other::gain")
                    .containsPattern("(?m)^this ");
            assertThatThrownBy(() -> console.execute("print gain i32")).hasMessageContaining("say which");
        }
    }

    @ParameterizedTest
    @EnumSource(names = "GCC", mode = EXCLUDE)
    void devicePointerReachesToTheEndOfItsAllocation(Toolchain llvm) throws Exception {
        try (Session session = Session.start(llvm.request("device_pointer"))) {
            Console console = heldBeforeLoad(session);
            console.execute("next");

            assertThat(console.execute("print tail i32[2]")).isEqualTo("tail = 3, 4");
            assertThatThrownBy(() -> console.execute("print tail i32[3]")).hasMessageContaining("8 bytes mapped");
            console.execute("set tail i32[1] 5");
            assertThat(console.execute("continue")).isEqualTo("Exited with status 1");
        }
    }

    @Test
    void unnamedMemoryIsReachedByItsSlot() throws Exception {
        try (Session session = Session.start(Toolchain.GCC.request("tiny_launches"))) {
            Console console = heldBeforeLoad(session);
            console.execute("break main launch 5");
            console.execute("continue");

            assertThat(console.execute("print #0 i64[1]")).isEqualTo("#0 = 4");
            String address = console.execute("maps").replaceAll(".*host (\\S+).*", "$1");
            assertThat(console.execute("print " + address + " u8[2]")).endsWith(" = 4, 0");
            assertThat(console.execute("kill")).isEqualTo("Exited with status 137");
        }
    }

    @Test
    void commandsThatDoNotFitTheStateSayWhy() throws Exception {
        try (Session session = Session.start(Toolchain.newest().request("saxpy"))) {
            Console console = heldBeforeLoad(session);

            assertThatThrownBy(() -> console.execute("args")).hasMessageContaining("Held before image load");
            assertThatThrownBy(() -> console.execute("finish")).hasMessageContaining("held at a launch");
            assertThat(console.execute("debug-kind assertions,4"))
                    .startsWith("DebugKind 5 (assertions, common-issues)");
            assertThat(console.execute("debug-kind")).contains("asked: 5", "no write");
            console.execute("next");
            assertThatThrownBy(() -> console.execute("print z f32[1]")).hasMessageContaining("'z' is not mapped");
            assertThatThrownBy(() -> console.execute("print y f64[513]")).hasMessageContaining("4096 bytes mapped");
            assertThatThrownBy(() -> console.execute("set y f32[1024] 1")).hasMessageContaining("outside");
            assertThatThrownBy(() -> console.execute("delete 1")).hasMessageContaining("no breakpoint 1");
            assertThat(console.execute("detach")).isIn("Detached", "Exited with status 0");
            assertThat(session.await(SessionState.Exited.class::isInstance).describe())
                    .isEqualTo("Exited with status 0");
            assertThatThrownBy(() -> console.execute("continue")).hasMessageContaining("Exited with status 0");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jump                  | not a debugger command
            continue 5            | takes no arguments
            break main launch 0   | not a launch number
            break main launch     | not a launch number
            print                 | print VARIABLE TYPE[COUNT]
            print y[i             | column 10: ']' is expected
            break a.c:6 if j=15   | column 17: '=' has no meaning here; compare with '=='
            break a.c:6 if        | column 15: a value is expected
            watch y[1] if y[1] >  | column 21: a value is expected
            set y[0]              | set EXPRESSION = VALUE
            goto 0                | goto N
            print y f16[1]        | not a type
            print y f32[0]        | not a count
            print y u8[99999999]  | at most
            set y i8[0] 128       | not a value that i8 can hold
            set y u32[0] -1       | not a value that u32 can hold
            set y f32[0] 1e99     | not a value that f32 can hold
            debug-kind tracing    | not a DebugKind
            """)
    void mistakesAreFoundWithoutAProgram(String line, String complaint) {
        assertThatThrownBy(() -> Command.parse(line))
                .isInstanceOf(DebuggerException.class)
                .hasMessageContaining(complaint);
    }
}
