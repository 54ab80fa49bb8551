package org.offscope.live.attach;

import static org.offscope.live.attach.AttachProtocol.STATE_ARMED;
import static org.offscope.live.attach.AttachProtocol.STATE_CANCELLED;
import static org.offscope.live.attach.AttachProtocol.STATE_READY;
import static org.offscope.live.attach.AttachProtocol.STATE_STARTING;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.offscope.live.DebuggerException;
import org.offscope.live.attach.LoadedObject.Slot;
import org.offscope.live.child.MemoryRegion;

/** Puts a {@link Trampoline} between a program and its offload runtime, and takes it out again. */
final class Injection {
    private final long pid;
    private final ProcessMemory memory;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<Slot, Long> replaced = new HashMap<>();
    private final Trampoline trampoline;
    private final long codeAt;
    private final long stateAt;

    /** Works out what to write where. It changes nothing. */
    Injection(long pid, ProcessMemory memory, String agentPath, int requester) throws IOException {
        this.pid = pid;
        this.memory = memory;
        List<LoadedObject> objects = new ArrayList<>(LoadedObject.allOf(memory, MemoryRegion.of(pid)));
        Map<String, Long> functions = new HashMap<>();
        for (LoadedObject object : objects) {
            if (isRuntime(object)) {
                functions.putAll(object.exports(Trampoline.ENTRY_POINTS));
            } else if (isLoaderLibrary(object)) {
                functions.putAll(object.exports(Trampoline.LOADER));
            } else {
                slots.addAll(object.slotsOf(Trampoline.ENTRY_POINTS));
            }
        }
        slots.removeIf(slot -> !functions.containsKey(slot.function()));
        if (slots.isEmpty()) {
            throw new DebuggerException("process " + pid + " has an OpenMP runtime, but none of the code that it has"
                    + " loaded contains a target construct.");
        }
        if (!functions.keySet().containsAll(Trampoline.LOADER)) {
            throw Refusals.cannotInject(pid, "it has no dlopen of glibc's");
        }
        trampoline = new Trampoline(functions, agentPath, requester);
        // The dynamic loader allocates from its own spare bytes. Of the rest, those that are never closed come first.
        objects.removeIf(object -> object.file().name().matches("ld(-.*)?\\.so.*"));
        objects.sort(Comparator.comparing(object -> !isRuntime(object) && !isLoaderLibrary(object)));
        codeAt = findRoom(objects, object -> object.spareCode(trampoline.size()));
        stateAt = findRoom(objects, object -> object.spareData(Long.BYTES));
    }

    private static boolean isRuntime(LoadedObject object) {
        return object.file().isLlvmRuntime() || object.file().isGccRuntime();
    }

    /** Before glibc 2.34, dlopen was in libdl, and the files were named like {@code libdl-2.28.so}. */
    private static boolean isLoaderLibrary(LoadedObject object) {
        return object.file().name().matches("lib(c|dl)(-[0-9.]+)?\\.so.*");
    }

    private long findRoom(List<LoadedObject> objects, Function<LoadedObject, OptionalLong> room)
            throws DebuggerException {
        return objects.stream()
                .flatMapToLong(object -> room.apply(object).stream())
                .findFirst()
                .orElseThrow(() -> Refusals.cannotInject(pid, "none of its libraries has room for the loading code"));
    }

    /** After each single write the program is in a state in which it can run on. */
    void arm() throws IOException {
        long[] code = trampoline.assemble(codeAt, stateAt);
        try (StoppedProcess process = StoppedProcess.of(pid)) {
            // Reading first also makes sure that this is still the same program.
            if (state() == STATE_STARTING) {
                return;
            }
            process.write(codeAt, code);
            process.write(stateAt, STATE_ARMED);
            for (Slot slot : slots) {
                replaced.put(slot, memory.word(slot.address()));
                process.write(slot.address(), stubOf(slot));
            }
        }
    }

    /** Puts the slots back, unless the agent has taken them over. The code stays: a thread may be passing through. */
    void disarm() throws IOException {
        try (StoppedProcess process = StoppedProcess.of(pid)) {
            long state = state();
            if (state == STATE_STARTING || state == STATE_READY) {
                return;
            }
            if (state == STATE_ARMED) {
                process.write(stateAt, STATE_CANCELLED);
            }
            for (Map.Entry<Slot, Long> entry : replaced.entrySet()) {
                if (memory.word(entry.getKey().address()) == stubOf(entry.getKey())) {
                    process.write(entry.getKey().address(), entry.getValue());
                }
            }
        }
    }

    long state() throws IOException {
        return memory.word(stateAt);
    }

    private long stubOf(Slot slot) {
        return codeAt + Trampoline.offsetOf(slot.function());
    }
}
