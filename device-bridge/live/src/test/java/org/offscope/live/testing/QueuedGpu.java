package org.offscope.live.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.offscope.live.LaunchRequest;
import org.offscope.live.virtual.DeviceChoice;
import org.offscope.live.virtual.VirtualDevice;
import org.offscope.trace.TraceBuilder;

/** {@code fixtures/drivers/queued_cuda.c}, which the agent takes for a real GPU, with the device that computes for it. */
public final class QueuedGpu implements AutoCloseable {
    public static final long KERNEL_NANOS = 40_000_000;
    public static final long COPY_NANOS = 250_000;

    private static final String FOLDER = "OFFSCOPE_VIRTUAL_DEVICE";

    private final VirtualDevice device;
    private final LaunchRequest request;

    /** For a program of {@code fixtures/virtual}, such as {@code llvm19/queued-O1}; a missing one skips the test. */
    public QueuedGpu(String name, Map<String, String> settings, String... arguments) throws IOException {
        Path program = Toolchain.BUILT.resolve("virtual").resolve(name);
        assumeTrue(Files.exists(program), name + " was not built: it needs that compiler and CUDA's assembler");
        LaunchRequest plain = LaunchRequest.of(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                .toList());
        device = VirtualDevice.openFor(plain.withDevice(DeviceChoice.VIRTUAL));
        device.debugger().release();
        device.serve(new TraceBuilder()::trace);
        Map<String, String> environment = new HashMap<>(Toolchain.sanitizing());
        environment.put(FOLDER, device.request().environment().get(FOLDER));
        environment.put("STAND_IN_KERNEL_MILLIS", Long.toString(KERNEL_NANOS / 1_000_000));
        environment.put(
                "LD_LIBRARY_PATH", Toolchain.BUILT.resolve("drivers/queued") + ":" + program.resolveSibling("lib"));
        environment.putAll(settings);
        request = plain.withEnvironment(environment);
    }

    public LaunchRequest request() {
        return request;
    }

    @Override
    public void close() throws IOException {
        device.close();
    }
}
