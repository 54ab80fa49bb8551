package org.offscope.app.cli.live;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.live.DebuggerException;
import org.offscope.live.LaunchRequest;
import org.offscope.live.console.KernelCommand;
import org.offscope.live.virtual.DeviceChoice;
import org.offscope.virtual.ThreadId;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** What {@code record} and {@code debug} both take: the program, and how to run it. */
final class RunOptions {
    @Option(
            names = "--debug-kind",
            paramLabel = "KINDS",
            converter = DebugKindConverter.class,
            description = "A number, or any of assertions, function-tracing, common-issues and allocation-tracker,"
                    + " with commas between them.")
    @Nullable
    DebugKind debugKind;

    @Option(
            names = "--device",
            paramLabel = "DEVICE",
            converter = DeviceConverter.class,
            description = "native (the default): whichever device the program's runtime picks. virtual: a simulated"
                    + " NVIDIA or AMD GPU, for programs built with -g.")
    DeviceChoice device = DeviceChoice.NATIVE;

    @Option(
            names = "--call-trace",
            paramLabel = "BLOCK:THREAD",
            converter = ThreadConverter.class,
            description = "With --device virtual: record the calls that the interpreter sees one thread make.")
    @Nullable
    ThreadId callTrace;

    @Option(
            names = "--contents",
            description =
                    "Compare the host and device copies of buffers, so that check can prove lost results, stale data and needless copies.")
    boolean contents;

    @Option(
            names = "--sanitize",
            description =
                    "Check every access of the kernels for races, and for uninitialised and stale data. It implies --device virtual and --contents.")
    boolean sanitize;

    @Mixin
    VirtualOptions virtual = new VirtualOptions();

    @Mixin
    CaptureOptions capture = new CaptureOptions();

    @Parameters(arity = "1..*", paramLabel = "PROGRAM", description = "The program and its arguments.")
    List<String> command = new ArrayList<>();

    LaunchRequest request() throws DebuggerException {
        if (callTrace != null && !sanitize && device.equals(DeviceChoice.NATIVE)) {
            throw new DebuggerException("--call-trace comes from the virtual device; add --device virtual.");
        } else if (virtual.isAnySet() && !sanitize && device.equals(DeviceChoice.NATIVE)) {
            throw new DebuggerException(
                    "--arch and --supply-hostcall are for the virtual device; add --device virtual.");
        }
        return capture.addTo(virtual.requestFor(command)
                .withDebugKind(debugKind)
                .withContents(contents)
                .withDevice(callTrace == null ? device : new DeviceChoice.Virtual(callTrace))
                .withSanitizer(sanitize));
    }

    static final class DebugKindConverter implements ITypeConverter<DebugKind> {
        @Override
        public DebugKind convert(String text) {
            try {
                return DebugKind.parse(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }

    static final class DeviceConverter implements ITypeConverter<DeviceChoice> {
        @Override
        public DeviceChoice convert(String name) {
            return switch (name) {
                case "native" -> DeviceChoice.NATIVE;
                case "virtual" -> DeviceChoice.VIRTUAL;
                default ->
                    throw new TypeConversionException("'" + name + "' is not a device; they are native and virtual");
            };
        }
    }

    static final class ThreadConverter implements ITypeConverter<ThreadId> {
        @Override
        public ThreadId convert(String text) {
            try {
                return KernelCommand.parseThread(text);
            } catch (DebuggerException _) {
                throw new TypeConversionException("'" + text + "' is not BLOCK:THREAD, such as 0:0");
            }
        }
    }
}
