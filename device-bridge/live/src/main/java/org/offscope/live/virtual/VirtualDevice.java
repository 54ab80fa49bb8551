package org.offscope.live.virtual;

import static org.offscope.live.virtual.DriverProtocol.DEVICE_SOCKET;
import static org.offscope.live.virtual.DriverProtocol.DEVICE_VARIABLE;
import static org.offscope.live.virtual.DriverProtocol.SIMULATED_VARIABLE;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;
import org.offscope.live.Agent;
import org.offscope.live.Cautions;
import org.offscope.live.LaunchRequest;
import org.offscope.trace.Trace;

/**
 * Serves the stand-in driver of one run. A folder that only the user can enter holds the driver, under the names that
 * runtimes look for, and the socket. Each process that connects gets a device of its own.
 */
public final class VirtualDevice implements AutoCloseable {
    /** Reads the run's recording up to now. */
    @FunctionalInterface
    public interface Recording {
        Trace read() throws IOException;
    }

    private static final Logger LOG = System.getLogger(VirtualDevice.class.getName());
    private static final List<String> DRIVER_NAMES = List.of(
            "libcuda.so",
            "libcuda.so.1",
            "libhsa-runtime64.so",
            "libhsa-runtime64.so.1",
            "libamdhip64.so",
            "libamdhip64.so.5",
            "libamdhip64.so.6",
            "libamdhip64.so.7");

    /** In a request's environment: the processor to be where a program has images for several, such as {@code gfx942}. */
    public static final String ARCH = DriverProtocol.ARCH_VARIABLE;

    /** In a request's environment, if not empty: an empty hostcall slot gets Offscope's buffer. */
    public static final String SUPPLY_HOSTCALL = "OFFSCOPE_SUPPLY_HOSTCALL";

    private static final String SEARCH_PATH = "LD_LIBRARY_PATH";
    private static final String PRELOAD = "LD_PRELOAD";

    private final Path folder;
    private final LaunchRequest request;
    private final boolean recorded;
    private final KernelDebugger debugger = new KernelDebugger();
    private final Set<SocketChannel> connections = ConcurrentHashMap.newKeySet();
    private final Set<String> messages = new CopyOnWriteArraySet<>();
    private final Thread cleaner = new Thread(this::removeFolder);
    private volatile @Nullable Recording recording;
    private volatile @Nullable ServerSocketChannel server;
    private volatile boolean closed;
    private volatile boolean used;

    private VirtualDevice(LaunchRequest original, Path program, boolean recorded) throws IOException {
        this.recorded = recorded;
        Optional<String> chosen = Preflight.check(program, settingOf(original, ARCH));
        // A socket's path has room for about 100 bytes, and the loader's lists cannot hold every character.
        String temporary =
                Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath().toString();
        folder = Files.createTempDirectory(
                Path.of(temporary.matches("[\\w/.-]{1,50}") ? temporary : "/tmp"), "offscope-");
        Map<String, String> environment = new HashMap<>(original.environment());
        environment.put(SEARCH_PATH, prepend(folder, environment, SEARCH_PATH, Preflight.pluginFolders(program)));
        environment.put(PRELOAD, prepend(folder.resolve(DRIVER_NAMES.getFirst()), environment, PRELOAD, List.of()));
        chosen.ifPresent(arch -> environment.put(ARCH, arch));
        environment.put(DEVICE_VARIABLE, folder.toString());
        environment.put(SIMULATED_VARIABLE, recorded ? "1" : "");
        // Without LLVM's pool each mapping is an allocation of its own, with its own bounds.
        environment.put("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "0");
        request = original.withEnvironment(environment);
    }

    private static String settingOf(LaunchRequest request, String variable) {
        return request.environment().getOrDefault(variable, System.getenv().getOrDefault(variable, ""));
    }

    String arch() {
        return settingOf(request, ARCH);
    }

    boolean suppliesHostcall() {
        return !settingOf(request, SUPPLY_HOSTCALL).isEmpty();
    }

    private static String prepend(Path first, Map<String, String> environment, String variable, List<String> last) {
        List<String> items = new ArrayList<>(List.of(
                first.toString(),
                environment.getOrDefault(variable, System.getenv().getOrDefault(variable, ""))));
        items.addAll(last);
        items.remove("");
        return String.join(":", items);
    }

    /** Prepares a device, or refuses with one sentence if the program cannot run on it. Null for a native run. */
    public static @Nullable VirtualDevice openFor(LaunchRequest request) throws IOException {
        if (!(request.device() instanceof DeviceChoice.Virtual choice)) {
            return null;
        }
        VirtualDevice device = open(request, true);
        device.debugger.setCallTrace(choice.callTrace());
        device.debugger.setSanitizing(request.sanitizes());
        device.debugger.setBreakpoints(request.breakpoints());
        return device;
    }

    /** Prepares a device that passes for a GPU: it records nothing, and tells of faults on each process's standard error. */
    public static VirtualDevice openAsGpu(LaunchRequest request) throws IOException {
        return open(request, false);
    }

    private static VirtualDevice open(LaunchRequest request, boolean recorded) throws IOException {
        Path driver = Agent.driver();
        Path program = Cautions.programFile(request);
        VirtualDevice device = new VirtualDevice(request, program, recorded);
        List<String> lacking = Preflight.lackingEntryPoints(program, driver);
        if (!lacking.isEmpty()) {
            device.remember("The virtual device's HIP runtime lacks " + String.join(", ", lacking)
                    + "; a call of one ends the program.");
        }
        Runtime.getRuntime().addShutdownHook(device.cleaner);
        try {
            for (String name : DRIVER_NAMES) {
                Files.createSymbolicLink(device.folder.resolve(name), driver);
            }
        } catch (IOException failure) {
            device.close();
            throw failure;
        }
        return device;
    }

    /** The launch, with the environment that leads its runtime here. */
    public LaunchRequest request() {
        return request;
    }

    /** The controls, shared by all of the run's processes. */
    public KernelDebugger debugger() {
        return debugger;
    }

    /**
     * Starts answering; the recording gives buffers their names. This must follow the program's start: a program that
     * inherited the listening socket would keep it open after Offscope's death, and wait on it for ever.
     */
    public void serve(Recording source) {
        recording = source;
        Thread.ofPlatform().daemon().name("offscope-virtual").start(this::accept);
    }

    /** The notices and faults that went into the recording, and that nothing ran here if that is so. */
    public List<String> messages() {
        List<String> all = new ArrayList<>(messages);
        if (!used) {
            all.add(
                    "No kernel reached the virtual device, so any target regions ran on the host; check that the program has an image for an NVIDIA GPU, gfx90a or gfx942, and that the folder of its runtime's plugin is on LD_LIBRARY_PATH.");
        }
        return all;
    }

    /** A program that still uses the device gets a driver error. */
    @Override
    public void close() throws IOException {
        closed = true;
        ServerSocketChannel listening = server;
        if (listening != null) {
            listening.close();
        }
        for (SocketChannel connection : connections) {
            connection.close();
        }
        removeFolder();
        Runtime.getRuntime().removeShutdownHook(cleaner);
    }

    private void removeFolder() {
        try {
            for (String name : DRIVER_NAMES) {
                Files.deleteIfExists(folder.resolve(name));
            }
            Files.deleteIfExists(folder.resolve(DEVICE_SOCKET));
            Files.deleteIfExists(folder);
        } catch (IOException failure) {
            messages.add(folder + " could not be removed: " + failure.getMessage());
        }
    }

    private void accept() {
        try (ServerSocketChannel listening = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server = listening;
            listening.bind(UnixDomainSocketAddress.of(folder.resolve(DEVICE_SOCKET)));
            while (!closed) {
                SocketChannel socket = listening.accept();
                connections.add(socket);
                Thread.ofPlatform().daemon().name("offscope-device").start(() -> answer(socket));
            }
        } catch (IOException failure) {
            if (!closed) {
                messages.add("The virtual device cannot listen in " + folder + ": " + failure.getMessage());
            }
        }
    }

    private void answer(SocketChannel socket) {
        try (socket;
                DriverConnection connection = new DriverConnection(new DriverChannel(socket), this)) {
            while (!closed) {
                connection.serveNext();
            }
        } catch (IOException ended) {
            LOG.log(Level.DEBUG, "A process has ended, and its device with it: {0}", ended);
        } catch (RuntimeException | OutOfMemoryError failure) {
            LOG.log(Level.DEBUG, "The virtual device failed", failure);
            messages.add("The virtual device failed, and the program got a driver error: " + failure);
        } finally {
            connections.remove(socket);
        }
    }

    Trace recorded() throws IOException {
        return Objects.requireNonNull(recording).read();
    }

    void countLaunch() {
        used = true;
    }

    /** Whether any kernel has reached it. */
    public boolean wasUsed() {
        return used;
    }

    boolean isRecorded() {
        return recorded;
    }

    void remember(@Nullable String message) {
        if (message != null) {
            messages.add(message);
        }
    }
}
