package org.offscope.app.cli.live;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.offscope.app.cli.Page;
import org.offscope.app.cli.Streams;
import org.offscope.live.doctor.Check;
import org.offscope.live.doctor.Debugging;
import org.offscope.live.doctor.Driver;
import org.offscope.live.doctor.Installations;
import picocli.CommandLine.Command;

/** {@code offscope doctor}. */
@Command(name = "doctor", description = "List the devices, runtimes and compilers here, and what each allows.")
public final class DoctorCommand implements Callable<Integer> {
    /** A driver that must first wake several GPUs takes some seconds for each. */
    private static final Duration DRIVER_PATIENCE = Duration.ofSeconds(30);

    private final Streams streams;

    public DoctorCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        new Page(streams.out())
                .line("Java %s on %s, %s"
                        .formatted(Runtime.version(), System.getProperty("os.name"), System.getProperty("os.arch")));
        streams.out().flush();
        print("Devices", devices());
        Installations installed = new Installations(System.getenv());
        print("Offload runtimes", installed.runtimes());
        print("Compilers", installed.compilers());
        print("Debugging", List.of(Debugging.agent(), Debugging.ptrace(), display()));
        return 0;
    }

    private static List<Check> devices() throws IOException, InterruptedException {
        List<Check> checks = new ArrayList<>();
        for (Driver driver : Driver.values()) {
            checks.addAll(driver.examine(DRIVER_PATIENCE, Map.of()));
        }
        if (checks.size() == Driver.values().length) {
            checks.add(new Check(
                    "No GPU",
                    "Binaries, logs and recordings can be examined all the same, and programs built for LLVM's host"
                            + " plugin can be debugged."));
        }
        return checks;
    }

    private static Check display() {
        if (!System.getProperty("os.name").equals("Linux")) {
            return new Check("Display", "The window opens on this system's own desktop.");
        }
        String display = System.getenv().getOrDefault("DISPLAY", "");
        return new Check(
                "Display",
                display.isEmpty()
                        ? "DISPLAY is not set, so there is no window; log in with ssh -X, or use --batch."
                        : "DISPLAY is " + display + ", where the window will open.");
    }

    private void print(String heading, List<Check> checks) {
        new Page(streams.out())
                .section(heading)
                .table(checks.stream()
                        .map(check -> List.of(check.subject(), check.result()))
                        .toList());
        streams.out().flush();
    }
}
