package org.offscope.live;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import org.offscope.live.child.NativeLibrary;

/** The few calls of the C library that the JDK has no equal of. */
final class Libc {
    private static final int MFD_CLOEXEC = 1;
    private static final int O_RDWR = 2;
    private static final int O_CLOEXEC = 0x80000;
    private static final int LOCK_EX = 2;
    private static final int LOCK_NB = 4;
    private static final int LOCK_UN = 8;

    private Libc() {}

    /** Returns the descriptor of a new file that lives in memory and has no name in any folder. */
    static int createMemoryFile(String label) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = call("memfd_create", arena.allocateFrom(label), MFD_CLOEXEC);
            if (descriptor < 0) {
                throw new DebuggerException("the system refused the agent's control channel; check 'ulimit -n'.");
            }
            return descriptor;
        }
    }

    /** Returns a descriptor for reading and writing. */
    static int open(Path file) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = call("open", arena.allocateFrom(file.toString()), O_RDWR | O_CLOEXEC);
            if (descriptor < 0) {
                throw new DebuggerException(file + " cannot be opened; its process may just have ended.");
            }
            return descriptor;
        }
    }

    /** Unlike the JDK's file locks, this one is not lost when the process closes another descriptor of the file. */
    static boolean tryLock(int descriptor) {
        return call("flock", descriptor, LOCK_EX | LOCK_NB) == 0;
    }

    static void unlock(int descriptor) {
        call("flock", descriptor, LOCK_UN);
    }

    static void close(int descriptor) {
        call("close", descriptor);
    }

    /**
     * Starts a program and returns its pid. Unlike {@link ProcessBuilder} this leaves inherited descriptors open, and
     * MPI launchers talk to their ranks through those.
     */
    static int spawn(List<byte[]> arguments) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment vector = arena.allocate(ADDRESS, arguments.size() + 1L);
            for (int i = 0; i < arguments.size(); i++) {
                byte[] bytes = arguments.get(i);
                vector.setAtIndex(
                        ADDRESS,
                        i,
                        arena.allocate(JAVA_BYTE, bytes.length + 1L).copyFrom(MemorySegment.ofArray(bytes)));
            }
            MemorySegment environment =
                    symbol("environ").reinterpret(ADDRESS.byteSize()).get(ADDRESS, 0);
            MemorySegment pid = arena.allocate(JAVA_INT);
            MemorySegment none = MemorySegment.NULL;
            int error = call("posix_spawn", pid, vector.getAtIndex(ADDRESS, 0), none, none, vector, environment);
            if (error != 0) {
                throw new DebuggerException("the program could not be started (system error " + error + ").");
            }
            return pid.get(JAVA_INT, 0);
        }
    }

    /** Waits until a child has ended, and reaps it. */
    static void await(int pid) {
        call("waitpid", pid, MemorySegment.NULL, 0);
    }

    private static MemorySegment symbol(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    private static int call(String name, Object... arguments) {
        return NativeLibrary.system().call(name, arguments);
    }
}
