package org.offscope.live.attach;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.offscope.live.DebuggerException;
import org.offscope.live.child.MemoryRegion;

/** The reasons why a process cannot be attached to, each as one sentence. */
final class Refusals {
    private static final String WITHOUT_PTRACE = "start it with 'offscope record' and attach to that.";

    private Refusals() {}

    /** What any attach needs. */
    static void checkProcess(ProcessStatus target, ProcessStatus self) throws DebuggerException {
        if (target.process() != target.pid()) {
            throw new DebuggerException(
                    target.pid() + " is a thread; attach to its process, " + target.process() + ".");
        }
        if (target.state() == 'Z') {
            throw refusal(target, "has already ended.");
        }
        if (target.user() != self.user() && !self.mayTraceAll()) {
            throw refusal(target, "belongs to another user; attach as that user.");
        }
        if (target.state() == 'T') {
            throw refusal(target, "is stopped; let it continue first, with 'bg' or 'kill -CONT " + target.pid() + "'.");
        }
    }

    /** What loading the agent into a process needs, as far as that can be told without trying. */
    static void checkInjection(ProcessStatus target, String processor) throws IOException {
        if (target.tracer() != 0) {
            throw alreadyTraced(target);
        }
        try {
            List<MemoryRegion> files = MemoryRegion.of(target.pid());
            if (files.stream().noneMatch(file -> file.isLlvmRuntime() || file.isGccRuntime())) {
                throw refusal(
                        target,
                        "has loaded no offload runtime (libomptarget or libgomp); if it is a script or a"
                                + " launcher, attach to the program that it started.");
            }
            if (!pidNamespace(Long.toString(target.pid())).equals(pidNamespace("self"))) {
                throw refusal(target, "runs in a container with its own process numbers; run Offscope inside that.");
            }
        } catch (AccessDeniedException _) {
            throw ptraceDenied(target);
        }
        if (!processor.equals("amd64")) {
            throw cannotInject(target.pid(), "that works only on x86-64, and this is " + processor);
        }
    }

    private static Path pidNamespace(String process) throws IOException {
        return Files.readSymbolicLink(Path.of("/proc", process, "ns/pid"));
    }

    /** The kernel does not say why it refuses, so this goes through the causes that can be seen. */
    static DebuggerException ptraceDenied(ProcessStatus target) throws IOException {
        if (target.state() == 'Z') {
            return refusal(target, "has already ended.");
        }
        if (target.tracer() != 0) {
            return alreadyTraced(target);
        }
        String cause = PtracePolicy.current()
                .obstacle()
                .orElse("the system forbids ptrace, as it does for set-user-ID programs and in some containers; "
                        + WITHOUT_PTRACE);
        return refusal(target, "cannot be attached to because " + cause);
    }

    static DebuggerException cannotInject(long pid, String cause) {
        return new DebuggerException(
                "the agent cannot be loaded into the running process " + pid + " (" + cause + "); " + WITHOUT_PTRACE);
    }

    private static DebuggerException alreadyTraced(ProcessStatus target) {
        return refusal(target, "is already traced by process " + target.tracer() + "; detach that debugger first.");
    }

    private static DebuggerException refusal(ProcessStatus target, String predicate) {
        return new DebuggerException("process " + target.pid() + " " + predicate);
    }
}
