package org.offscope.live.attach;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.offscope.live.Session;
import org.offscope.live.child.MemoryRegion;

/**
 * A running process that has an offload runtime loaded.
 *
 * @param runtime {@code LLVM} or {@code GCC}; GCC's also serves programs that never offload
 * @param underAgent whether joining it needs no ptrace
 */
public record Candidate(long pid, String command, String runtime, boolean underAgent) {
    /** Those that this user may look at, the highest pid first. It reads a file for every process. */
    public static List<Candidate> all() {
        List<Candidate> found = new ArrayList<>();
        ProcessHandle.allProcesses().forEach(process -> of(process.pid()).ifPresent(found::add));
        found.sort(Comparator.comparingLong(Candidate::pid).reversed());
        return found;
    }

    private static Optional<Candidate> of(long pid) {
        try {
            List<MemoryRegion> files = MemoryRegion.of(pid);
            boolean llvm = files.stream().anyMatch(MemoryRegion::isLlvmRuntime);
            if (!llvm && files.stream().noneMatch(MemoryRegion::isGccRuntime)) {
                return Optional.empty();
            }
            String command = ProcessStatus.read(pid, "cmdline").replace('\0', ' ');
            return Optional.of(new Candidate(pid, command.strip(), llvm ? "LLVM" : "GCC", Session.isUnderAgent(pid)));
        } catch (IOException _) {
            return Optional.empty(); // Another user's, or just ended.
        }
    }
}
