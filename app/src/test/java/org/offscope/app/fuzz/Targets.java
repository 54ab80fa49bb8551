package org.offscope.app.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageFormat;
import org.offscope.image.ImageReader;
import org.offscope.image.Kernel;
import org.offscope.image.dwarf.DataType;
import org.offscope.image.dwarf.DebugInfo;
import org.offscope.image.dwarf.Dwarf;
import org.offscope.image.dwarf.DwarfExpression;
import org.offscope.live.console.Command;
import org.offscope.live.expression.Expression;
import org.offscope.live.scope.LaunchScope;
import org.offscope.live.virtual.Replay;
import org.offscope.live.virtual.SavedMemory;
import org.offscope.trace.Trace;
import org.offscope.trace.input.Input;
import org.offscope.trace.report.Subject;
import org.offscope.trace.source.Disassembly;
import org.offscope.virtual.KernelRun;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Memory;
import org.offscope.virtual.Program;

/** What {@code scripts/fuzz} feeds. Bad input may cause an {@link IOException}, whose message is for users, and nothing else. */
public final class Targets {
    private Targets() {}

    /** Jazzer calls this. */
    public static void fuzzerTestOneInput(byte[] bytes) {
        feed(System.getProperty("offscope.fuzz"), bytes);
    }

    static void feed(String target, byte[] bytes) {
        switch (target) {
            case "input" -> input(bytes);
            case "recording" -> recording(bytes);
            case "dwarf" -> dwarf(bytes);
            case "code" -> code(bytes);
            case "command" -> command(bytes);
            default -> throw new IllegalArgumentException("no target " + target);
        }
    }

    private interface Reading {
        void run() throws IOException;
    }

    private static void refusing(Reading reading) {
        try {
            reading.run();
        } catch (IOException | UncheckedIOException _) {
            // That is the sentence which bad input should get.
        }
    }

    private static Subject check(byte[] bytes) throws IOException {
        return Subject.check(List.of(Input.ofStream("input", new ByteArrayInputStream(bytes))))
                .subject();
    }

    /** Whatever {@code check} takes: a log, a profile or a binary. */
    private static void input(byte[] bytes) {
        refusing(() -> check(bytes));
    }

    /** Also brings back its first saved or captured launch. */
    private static void recording(byte[] bytes) {
        refusing(() -> {
            Trace trace = check(bytes).trace();
            try (SavedMemory saved = new SavedMemory(trace)) {
                if (!trace.savedLaunches().isEmpty()) {
                    saved.before(trace.savedLaunches().firstKey());
                }
            }
        });
    }

    private static void dwarf(byte[] bytes) {
        DebugInfo info = DebugInfo.of(MemorySegment.ofArray(bytes));
        info.lines();
        info.dies().forEach(die -> {
            die.qualifiedName();
            die.declaration();
            die.scopesAt(die.entryAddress());
            DataType type = die.type();
            type.name();
            type.bytes();
            if (type instanceof DataType.Struct struct) {
                var _ = struct.members().get();
            }
            Optional.ofNullable(die.expression(Dwarf.LOCATION)).ifPresent(DwarfExpression::isStatic);
        });
    }

    /** An AMD code object, or PTX: it is disassembled and loaded, and its kernels run for a moment. */
    private static void code(byte[] bytes) {
        refusing(() -> {
            for (DeviceImage image :
                    ImageReader.read(MemorySegment.ofArray(bytes), "input").images()) {
                try (Memory memory = new Memory()) {
                    Program program = Program.load(memory, bytes);
                    for (Kernel each : image.kernels()) {
                        program.kernel(each.name().symbol()).ifPresent(kernel -> start(kernel, memory));
                        if (image.format() == ImageFormat.AMDGPU_ELF) {
                            new Disassembly(image, List.of()).of(each.name().symbol());
                        }
                    }
                }
            }
        });
    }

    private static void start(org.offscope.virtual.Kernel kernel, Memory memory) {
        long[] arguments = new long[512];
        Arrays.fill(arguments, memory.allocate(4096));
        Launch launch = new Launch(
                kernel, new Launch.Extent(1, 1, 1), new Launch.Extent(64, 1, 1), 0, MemorySegment.ofArray(arguments));
        if (launch.isValid()) {
            try (KernelRun run = new KernelRun(launch, _ -> {})) {
                run.advance(2_000);
            }
        }
    }

    /** A line at the debugger's prompt, and the same as an expression at a launch of race.c. */
    private static void command(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        refusing(() -> Command.parse(text));
        refusing(() -> Expression.parse(text).print(AtLaunch.SCOPE));
    }

    private static final class AtLaunch {
        static final LaunchScope SCOPE = open();

        private static LaunchScope open() {
            try {
                Trace trace = Replay.read(
                        Path.of(System.getProperty("offscope.root"), "fixtures/virtual/race-version2.offscope"));
                return new SavedMemory(trace)
                        .before(trace.savedLaunches().firstKey())
                        .scope();
            } catch (IOException unreadable) {
                throw new IllegalStateException(unreadable);
            }
        }
    }
}
