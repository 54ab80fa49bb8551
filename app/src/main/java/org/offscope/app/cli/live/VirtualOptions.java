package org.offscope.app.cli.live;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.live.LaunchRequest;
import org.offscope.live.virtual.VirtualDevice;
import picocli.CommandLine.Option;

/** What every command takes that can start the virtual device. */
final class VirtualOptions {
    @Option(
            names = "--arch",
            paramLabel = "ARCH",
            description =
                    "The GPU that the virtual device is to be, where the program has images for several: gfx90a, gfx942, or one such as sm_80.")
    @Nullable
    String arch;

    @Option(
            names = "--supply-hostcall",
            description =
                    "Put Offscope's buffer in an AMD kernel's empty hostcall slot, which no OpenMP runtime does, so that printf through it prints.")
    boolean suppliesHostcall;

    boolean isAnySet() {
        return arch != null || suppliesHostcall;
    }

    LaunchRequest requestFor(List<String> command) {
        Map<String, String> environment = new HashMap<>();
        environment.compute(VirtualDevice.ARCH, (_, _) -> arch);
        environment.compute(VirtualDevice.SUPPLY_HOSTCALL, (_, _) -> suppliesHostcall ? "1" : null);
        return LaunchRequest.of(command).withEnvironment(environment);
    }
}
