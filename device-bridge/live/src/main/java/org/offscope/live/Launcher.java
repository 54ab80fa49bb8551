package org.offscope.live;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.offscope.live.ControlProtocol.START_DONE;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.charset.Charset;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.offscope.live.ControlProtocol.Control;
import org.offscope.live.child.NativeLibrary;
import org.offscope.trace.recording.RecordingFile;

/** Starts a program under the relay, with the agent preloaded. */
final class Launcher {

    /** Each property with this prefix undoes a change of the offscope script: {@code NAME=VALUE}, or a name to unset. */
    private static final String RESTORE_PROPERTIES = "offscope.restore.";

    // What the offscope script was started with, which the JVM changes.
    private static final String OPEN_FILES_PROPERTY = "offscope.openFiles";
    private static final String IGNORED_SIGNALS_PROPERTY = "offscope.ignoredSignals";

    private Launcher() {}

    /** What Offscope does with a program. */
    enum Use {
        /** It may be held. */
        DEBUG,
        /** The same, and standard input stays with a prompt. */
        PROMPT,
        RECORD,
        /** It gets no agent, and its output is left alone. */
        RUN
    }

    /** Returns once the program runs. One in the {@code foreground} gets this process's signals. */
    static AgentLink start(LaunchRequest request, Use use, boolean foreground) throws IOException {
        Path relay = Agent.relay();
        Path agent = Agent.library();
        ControlBlock control = ControlBlock.create();
        Path staged = null;
        RecordingFile recording = null;
        try {
            staged = stage(request);
            recording = begin(staged, request);
            configure(control, request, staged, use);
            if (foreground) {
                forwardSignals(control);
            }
            int pid = Libc.spawn(relayArguments(relay, agent, control, request, use));
            Thread reaper = Thread.ofPlatform().daemon().name("offscope-relay").start(() -> Libc.await(pid));
            awaitStart(control, reaper, request);
            return new AgentLink(control, recording);
        } catch (IOException e) {
            control.close();
            if (recording != null) {
                recording.close();
            }
            if (staged != null) {
                Files.deleteIfExists(staged);
            }
            throw e;
        }
    }

    private static void forwardSignals(ControlBlock control) throws DebuggerException {
        NativeLibrary forwarder =
                new NativeLibrary(SymbolLookup.libraryLookup(Agent.signalForwarder(), Arena.global()));
        int error = forwarder.call("offscope_forward_signals", control.descriptor());
        if (error != 0) {
            throw new DebuggerException("signals cannot be passed on to the program (system error " + error + ").");
        }
    }

    /** The recording takes its real name only once the program offloads, so that a failed start destroys nothing. */
    private static Path stage(LaunchRequest request) throws IOException {
        Path wanted = request.recording();
        if (wanted == null) {
            return Files.createTempFile("offscope-", ".part");
        }
        if (wanted.toString().equals("-")) {
            throw new DebuggerException("a recording cannot go to standard output; name a file for it.");
        }
        if (Files.exists(wanted) && isNamedBy(request, wanted)) {
            throw new DebuggerException(
                    wanted + " is the program or one of its arguments; name another file for the recording.");
        }
        if (Files.exists(wanted) && !Files.isRegularFile(wanted)) {
            throw new DebuggerException(wanted + " is not a regular file; name a file for the recording.");
        }
        Path folder = (Files.exists(wanted) ? wanted.toRealPath() : wanted).getParent();
        while (folder != null && folder.toString().contains("%")) {
            folder = folder.getParent();
        }
        Path name = Path.of(".offscope-" + UUID.randomUUID() + ".part");
        try {
            return Files.createFile(folder == null ? name : folder.resolve(name))
                    .toAbsolutePath();
        } catch (FileSystemException e) {
            throw new DebuggerException(
                    wanted + " cannot be created; check that its folder exists and is writable.", e);
        }
    }

    private static boolean isNamedBy(LaunchRequest request, Path file) throws IOException {
        for (String word : request.command()) {
            // A File, unlike a Path, takes any text, and an argument need not be a valid path.
            File named = word.startsWith("/")
                    ? new File(word)
                    : new File(request.directory().toFile(), word);
            if (named.isFile() && named.getCanonicalFile().equals(file.toFile().getCanonicalFile())) {
                return true;
            }
        }
        return false;
    }

    private static RecordingFile begin(Path staged, LaunchRequest request) throws DebuggerException {
        try {
            return RecordingFile.begin(staged);
        } catch (IOException e) {
            Path shown = request.recording() != null ? request.recording() : staged;
            throw new DebuggerException(
                    shown + " cannot be written (" + e.getMessage() + "); make room, or record elsewhere with -o.", e);
        }
    }

    private static void configure(ControlBlock control, LaunchRequest request, Path staged, Use use) {
        control.setText(Control.STAGED_RECORDING, staged.toString());
        control.set(Control.PRIVATE_RECORDING, request.recording() == null);
        control.set(
                Control.SHARES_STREAMS,
                !request.sharesStreams()
                        ? 0
                        : use == Use.PROMPT ? ControlProtocol.SHARES_OUTPUT : ControlProtocol.SHARES_ALL);
        control.setWide(Control.OPEN_FILES, Long.getLong(OPEN_FILES_PROPERTY, 0));
        control.setWide(
                Control.IGNORED_SIGNALS, Long.parseUnsignedLong(System.getProperty(IGNORED_SIGNALS_PROPERTY, "0"), 16));
        if (request.debugKind() != null) {
            control.set(Control.DEBUG_KIND, request.debugKind().bits());
            control.increment(Control.DEBUG_KIND_VERSION);
        }
        control.set(Control.UNRECORDED, use == Use.RUN);
        if ((use == Use.DEBUG || use == Use.PROMPT) && control.takeControl()) {
            control.set(Control.HOLD_BEFORE_LOAD, request.holdBeforeLoad());
            control.set(Control.GENERATION, !request.breakpoints().isEmpty());
        }
    }

    private static List<byte[]> relayArguments(
            Path relay, Path agent, ControlBlock control, LaunchRequest request, Use use) throws IOException {
        List<String> words = new ArrayList<>(List.of(relay.toString(), control.path(), agent.toString()));
        words.add(
                request.directory().equals(Path.of("").toAbsolutePath())
                        ? "."
                        : request.directory().toString());
        words.add(request.recording() == null ? "" : request.recording().toString());
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith(RESTORE_PROPERTIES))
                .forEach(name -> words.add(System.getProperty(name)));
        if ((use == Use.DEBUG || use == Use.PROMPT) && System.getenv(Agent.CAPTURE) == null) {
            words.add(Agent.CAPTURE + "=" + ControlProtocol.CAPTURE_NONE);
        }
        request.environment().forEach((name, value) -> words.add(name + "=" + value));
        words.add("--");
        words.addAll(request.command());
        List<byte[]> arguments = new ArrayList<>();
        for (String word : words) {
            arguments.add(bytesOf(word));
        }
        return arguments;
    }

    /** The JVM has replaced those bytes of its own arguments that are not text in its locale. */
    private static byte[] bytesOf(String word) throws IOException {
        if (word.indexOf('\uFFFD') >= 0) {
            Charset decodedAs = Charset.forName(System.getProperty("sun.jnu.encoding"), UTF_8);
            for (String own :
                    Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1).split("\0", -1)) {
                if (new String(own.getBytes(ISO_8859_1), decodedAs).equals(word)) {
                    return own.getBytes(ISO_8859_1);
                }
            }
        }
        return word.getBytes(UTF_8);
    }

    private static void awaitStart(ControlBlock control, Thread reaper, LaunchRequest request) throws IOException {
        while (!control.isSet(Control.START) && reaper.isAlive()) {
            LockSupport.parkNanos(200_000);
        }
        if (control.get(Control.START) != START_DONE) {
            throw new DebuggerException(
                    control.isSet(Control.START)
                            ? control.getText(Control.RECORDING)
                            : request.command().getFirst() + " could not be started, as offscope-relay ended early.");
        }
    }
}
