package org.offscope.live.debug;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.offscope.live.testing.Debugging.line;
import static org.offscope.live.testing.Debugging.run;
import static org.offscope.live.testing.Debugging.start;
import static org.offscope.live.testing.VirtualPrograms.any;
import static org.offscope.live.testing.VirtualPrograms.request;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.image.ImageReader;
import org.offscope.image.dwarf.DebugInfo;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.Section;
import org.offscope.image.io.Bytes;
import org.offscope.live.Session;
import org.offscope.live.expression.Expression;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.VirtualPrograms;

/** Each expected value follows from the program's source. */
class VariablesTest {
    private static String localsAt(Session session, String comment, String condition) throws Exception {
        assertThat(run(session, "delete", "break " + line("variables.cpp", comment) + " if " + condition, "continue"))
                .endsWith(line("variables.cpp", comment));
        return run(session, "locals")
                .replaceAll("(?m)^out = .*\n?", "")
                .replaceAll("0x\\p{XDigit}+", "ADDRESS")
                .strip();
    }

    @ParameterizedTest
    @ValueSource(strings = {"llvm16", "llvm19"})
    void everyKindOfVariableInEveryShapeOfLoop(String compiler) throws Exception {
        String cell =
                "{{id = 7}, corner = {{x = 0.0, y = 0.0}, {x = 3.0, y = 4.0}}, phase = LIQUID, dirty = 0, level = 9, {whole = 65, bytes = {65 'A', 0, 0, 0}}, load = ADDRESS}";
        try (Session session = start(request(compiler + "/variables-O0"))) {
            assertThat(localsAt(session, "plain", "i == 5"))
                    .isEqualTo("n = 100\nscale = 2.5\non = true\ncell = " + cell + "\ni = 5\nshadow = 10");
            assertThat(run(session, "print table")).isEqualTo("table = {{1, 2, 3}, {4, 5, 6}}");
            assertThat(run(session, "print cell.load[1:2]")).isEqualTo("cell.load[1:2] = {1.5, 2.5}");
            assertThat(run(session, "print cell.phase == LIQUID")).endsWith("= true");
            assertThat(localsAt(session, "method", "thread == 5")).isEqualTo("this = ADDRESS\naxis = 1\nspan = 4.0");
            assertThat(run(session, "print corner[1].x + id")).endsWith("= 10.0");
            assertThat(run(session, "up", "print i")).isEqualTo("i = 5");
            assertThat(localsAt(session, "after", "i == 5")).endsWith("i = 5\nshadow = 1");
            assertThat(localsAt(session, "inlined", "value == 99")).isEqualTo("value = 99\ndoubled = 198");
            assertThat(run(session, "backtrace")).contains("#0 twice(int) at").doesNotContain("__kmpc");
            assertThat(run(session, "backtrace all")).contains("libomptarget");
            assertThat(run(session, "up", "print shadow")).isEqualTo("shadow = <not yet set>");
            assertThat(localsAt(session, "collapsed", "thread == 13")).isEqualTo("n = 100\nrow = 3\ncolumn = 21");
            assertThat(localsAt(session, "wide", "thread == 3")).isEqualTo("n = 100\nwide = 5000000021");
            assertThat(localsAt(session, "reduced", "u == 20")).isEqualTo("n = 100\nsum = 92\nscale = 2.5\nu = 20");
            assertThat(run(session, "up", "print u")).startsWith("u = <");
            assertThat(localsAt(session, "shared", "base[0] == 100"))
                    .contains("team = 1", "last = 0", "base = {100, 0}");
            assertThat(localsAt(session, "inner", "k == 6")).isEqualTo("last = <not yet set>\nbase = {100, 0}\nk = 6");
            assertThat(localsAt(session, "triangle", "thread == 2")).isEqualTo("j = 9\nm = 11");
            assertThat(localsAt(session, "pointer", "cursor - out == 4")).startsWith("tile = {10, 11, 12, 13,");
            assertThat(localsAt(session, "simd", "r == 1 && c == 3"))
                    .contains("rows = 2\n", "{{0.0, 0.25, 0.5, 0.75}, {1.0, 1.25, 1.5, 0.0}}")
                    .endsWith("r = 1\nc = 3");
            assertThat(localsAt(session, "brief", "a == 70")).isEqualTo("n = 100\na = 70");
            assertThat(run(
                            session,
                            "break " + line("variables.cpp", "serial") + " if b == 8",
                            "continue",
                            "print out[b - 1:2]"))
                    .endsWith("{-7, 8}");
            assertThat(run(session, "continue")).isEqualTo("Exited with status 0");
        }
    }

    @Test
    void anOptimisedFunctionHasNoValuesAndNamesTheFlag() throws Exception {
        try (Session session = start(request(any("steps-O2")))) {
            run(session, "break " + line("steps.c", "add") + " if block == 1 && thread == 2", "continue");

            assertThatThrownBy(() -> run(session, "print i")).hasMessageContainingAll("optimised out", "-O0 -g");
            assertThatThrownBy(() -> run(session, "locals")).hasMessageContainingAll("optimised out", "-O0 -g");
            assertThat(run(session, "print state->n"))
                    .startsWith("state->n = 64\nNote: ")
                    .contains("the launch's state");
        }
    }

    @ParameterizedTest
    @CsvSource({"steps-O0, true", "steps-O2, true", "steps-O2, false"})
    void aLaunchHasTypesAndTheHostsCalls(String program, boolean isVirtual) throws Exception {
        try (Session session =
                start(isVirtual ? request(any(program)) : Toolchain.newest().request("steps"))) {
            assertThat(run(session, "break advance if step == 2 && launch == 2", "continue"))
                    .startsWith("Held at launch 2 of advance");
            assertThat(run(session, "print state->u[2:4]")).isEqualTo("state->u[2:4] = {2, 3, 4, 5}");
            assertThat(run(session, "print tail[4]")).isEqualTo("tail[4] = 44");
            assertThatThrownBy(() -> run(session, "print tail[2]")).hasMessageContaining("no memory");
            assertThat(run(session, "backtrace"))
                    .contains("#0 advance at steps.c:11\n#1 main "
                            + (program.endsWith("O0") ? "at " + line("steps.c", "caller") : ""));
            assertThat(run(session, "set state->u[2] = -step * 1.5", "finish", "print state->u[2]"))
                    .isEqualTo("state->u[2] = 1");
        }
    }

    @Test
    void oneExpressionForEveryThread() throws Exception {
        try (Session session = start(request(any("steps-O0")))) {
            run(session, "break " + line("steps.c", "add") + " if i == 40 && step == 2", "continue");

            assertThat(session.inspector().acrossThreads(Expression.parse("i * step")))
                    .extracting(Inspector.ThreadValue::text)
                    .isEqualTo(IntStream.range(32, 64)
                            .mapToObj(i -> String.valueOf(2 * i))
                            .toList());
            assertThat(run(session, "threads i > 40").lines())
                    .containsExactly("i > 40 in block 1, by thread", "  0-8       false", "  9-31      true");
        }
    }

    @Test
    void aConditionThatCannotBeEvaluatedStopsAndSaysSo() throws Exception {
        try (Session session = start(request(any("steps-O0")))) {
            assertThat(run(session, "break advance if nothing", "continue"))
                    .contains("launch 1", "cannot be evaluated", "'nothing'");
            assertThat(run(session, "delete", "break " + line("steps.c", "add") + " if 1 / (i - 7) > 1", "continue"))
                    .contains("thread 7 ", "divides by zero");
            assertThat(run(session, "delete", "break peek if thread == 0 && launch == 3", "continue", "print u[at]"))
                    .isEqualTo("u[at] = 1015");
        }
    }

    @Test
    void aWatchFollowsItsElementThroughOtherNamesAndMappings() throws Exception {
        try (Session session = start(request(any("steps-O0")))) {
            assertThat(run(session, "watch state->u[37] if state->u[37] > 100", "watch seen", "continue"))
                    .endsWith("wrote seen at " + line("steps.c", "peek") + ": old value -1, new value 5");
            assertThat(run(session, "continue"))
                    .startsWith("Watchpoint 1 ")
                    .endsWith("block 1 thread 5 wrote state->u[37] at " + line("steps.c", "add")
                            + ": old value 37, new value 111");
            assertThat(run(session, "print i")).isEqualTo("i = 37");
            assertThat(run(session, "delete 1", "continue")).endsWith("old value -1, new value 1000");
            assertThat(run(session, "delete", "continue")).isEqualTo("Exited with status 0");
        }
    }

    @Test
    void aThreadsOwnVariableIsWatchedWhileItsFunctionLasts() throws Exception {
        try (Session session = start(request(any("variables-O0")))) {
            run(session, "break " + line("variables.cpp", "reduced") + " if u == 18", "continue", "delete");

            assertThat(run(session, "watch sum if sum > 50", "continue"))
                    .contains("thread 5 wrote sum")
                    .endsWith("old value 45, new value 92");
        }
    }

    @Test
    void stepsAreUndoneWithTheirWrites() throws Exception {
        try (Session session = start(request(any("steps-O0")))) {
            String stop = run(session, "break " + line("steps.c", "add") + " if i == 9", "continue")
                    .replace("Breakpoint", "Stopped");
            assertThatThrownBy(() -> run(session, "step back")).hasMessageContaining("no step to undo");

            assertThat(run(session, "step", "print state->u[9:2]")).endsWith("{9, 10}");
            assertThat(run(session, "step back")).isEqualTo(stop);
            assertThat(run(session, "print state->u[i:2]")).endsWith("{0, 0}");
            assertThat(run(session, "delete", "continue")).isEqualTo("Exited with status 0");
        }
    }

    @Property(seed = "1", tries = 60)
    void damagedDwarfIsReadAsFarAsItGoes(@ForAll long seed) throws Exception {
        Path program = VirtualPrograms.BUILT.resolve(any("steps-O0"));
        Assume.that(Files.exists(program));
        Random random = new Random(seed);
        byte[] file = random.nextBoolean()
                ? Files.readAllBytes(program)
                : ImageReader.read(program).images().getFirst().bytes().toArray(ValueLayout.JAVA_BYTE);
        int intact = DebugInfo.of(MemorySegment.ofArray(file)).dies().toList().size();
        for (Section section :
                ElfFile.parse(new Bytes(MemorySegment.ofArray(file), "")).sections()) {
            for (int i = 0; i < 3 && section.name().startsWith(".debug_") && section.size() > 0; i++) {
                file[(int) (section.offset() + random.nextLong(section.size()))] = (byte) random.nextInt();
            }
        }

        assertThat(intact).isPositive();
        assertThatNoException()
                .isThrownBy(() -> DebugInfo.of(MemorySegment.ofArray(file))
                        .dies()
                        .forEach(die -> {
                            Stream.of(
                                            die.qualifiedName(),
                                            die.type().name(),
                                            die.declaration(),
                                            die.frameOffset(),
                                            die.scopesAt(64),
                                            die.parameters())
                                    .forEach(Objects::requireNonNull);
                        }));
    }

    @Test
    void fortranArraysHaveTheirOwnBounds() throws Exception {
        assumeTrue(Files.exists(Toolchain.LLVM22.program("heat-O0")), "flang-22 is not installed on this machine");
        try (Session session = start(Toolchain.LLVM22.request("heat-O0"))) {
            assertThat(run(session, "next", "finish", "print U(2:3)")).isEqualTo("U(2:3) = {5.0, 6.0}");
            assertThatThrownBy(() -> run(session, "print source(5, 4)")).hasMessageContaining("which has 1 to 4");
            assertThat(run(session, "break heat.f90:42", "continue", "print b%values(8)"))
                    .isEqualTo("b%values(8) = 5.0");
            // Only the descriptor of values is mapped, and the runtime pads it to 56 bytes.
            assertThat(run(session, "maps")).containsPattern("b +48 bytes");
        }
    }
}
