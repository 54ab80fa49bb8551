package org.offscope.live.attach;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * The x86-64 code through which a program loads the agent by itself, on its next way into the offload runtime.
 *
 * <p>It needs no breakpoint, no signal and no tracer, so Offscope may die at any moment. Each entry point has a stub
 * that puts the runtime's function in {@code r11} and jumps to this:
 *
 * <pre>
 * if (*state == STATE_ARMED) {
 *     if ((agent = dlopen(path, RTLD_NOW)) &amp;&amp; (start = dlsym(agent, "offscope_attach")))
 *         r11 = start(agent, r11, state, requester);
 *     else
 *         *state = dlerror();
 * }
 * goto *r11;
 * </pre>
 *
 * @param functions the addresses, in the program, of {@link #LOADER} and of the {@link #ENTRY_POINTS} that it has
 * @param requester the pid of the Offscope that wants the agent; if that has died, the agent stays idle
 */
record Trampoline(Map<String, Long> functions, String agentPath, int requester) {
    static final List<String> LOADER = List.of("dlopen", "dlsym", "dlerror");
    static final List<String> ENTRY_POINTS = List.of(
            "__tgt_target_mapper",
            "__tgt_target_nowait_mapper",
            "__tgt_target_teams_mapper",
            "__tgt_target_teams_nowait_mapper",
            "__tgt_target_kernel",
            "__tgt_target_kernel_nowait",
            "__tgt_target_data_begin_mapper",
            "__tgt_target_data_begin_nowait_mapper",
            "__tgt_target_data_end_mapper",
            "__tgt_target_data_end_nowait_mapper",
            "__tgt_target_data_update_mapper",
            "__tgt_target_data_update_nowait_mapper",
            "GOMP_target_ext",
            "GOMP_target_data_ext",
            "GOMP_target_end_data",
            "GOMP_target_update_ext",
            "GOMP_target_enter_exit_data");

    private static final byte[] START_NAME = "offscope_attach\0".getBytes(UTF_8);
    private static final int STUB_BYTES = 15;
    private static final int COMMON_AT = ENTRY_POINTS.size() * STUB_BYTES;
    private static final int NAME_AT = COMMON_AT + 176;
    private static final int PATH_AT = NAME_AT + START_NAME.length;

    /** Where the stub of an entry point lies in the code. */
    static int offsetOf(String entryPoint) {
        return ENTRY_POINTS.indexOf(entryPoint) * STUB_BYTES;
    }

    /** A whole number of words. */
    int size() {
        return Math.ceilDiv(PATH_AT + agentPath.getBytes(UTF_8).length + 1, Long.BYTES) * Long.BYTES;
    }

    /** The code as words, to be placed at {@code origin}. */
    long[] assemble(long origin, long state) {
        ByteBuffer code = ByteBuffer.allocate(size()).order(ByteOrder.LITTLE_ENDIAN);
        for (String entryPoint : ENTRY_POINTS) {
            emit(code, "49bb").putLong(functions.getOrDefault(entryPoint, 0L)); // mov r11, function
            emit(code, "e9").putInt(COMMON_AT - (code.position() + Integer.BYTES)); // jmp common
        }
        assembleCommon(code, origin, state);
        code.position(NAME_AT).put(START_NAME).put(agentPath.getBytes(UTF_8));
        long[] words = new long[size() / Long.BYTES];
        Arrays.setAll(words, i -> code.getLong(i * Long.BYTES));
        return words;
    }

    /** The entry points take only integers and pointers, so no other register carries an argument. */
    private void assembleCommon(ByteBuffer code, long origin, long state) {
        emit(code, "48b8").putLong(state); // mov rax, state
        emit(code, "48833800"); // cmp qword [rax], STATE_ARMED
        emit(code, "7403"); // je past the next instruction
        emit(code, "41ffe3"); // jmp r11
        emit(code, "57565251415041514153"); // push rdi, rsi, rdx, rcx, r8, r9, r11: also aligns the stack

        emit(code, "48bf").putLong(origin + PATH_AT); // mov rdi, path
        emit(code, "be02000000"); // mov esi, RTLD_NOW
        call(code, "dlopen");
        int notOpened = jump(code, "4885c074"); // test rax, rax; jz failed
        emit(code, "50504889c7"); // push rax, twice for alignment; mov rdi, rax
        emit(code, "48be").putLong(origin + NAME_AT); // mov rsi, name
        call(code, "dlsym");
        emit(code, "5f5f"); // pop rdi, twice
        int notFound = jump(code, "4885c074"); // test rax, rax; jz failed
        emit(code, "488b3424"); // mov rsi, the saved r11
        emit(code, "48ba").putLong(state); // mov rdx, state
        emit(code, "b9").putInt(requester); // mov ecx, requester
        emit(code, "ffd048890424"); // call rax; mov the saved r11, rax
        int started = jump(code, "eb"); // jmp done

        land(code, notOpened); // failed:
        land(code, notFound);
        call(code, "dlerror");
        emit(code, "48a3").putLong(state); // mov [state], rax

        land(code, started); // done:
        emit(code, "415b41594158595a5e5f"); // pop r11, r9, r8, rcx, rdx, rsi, rdi
        emit(code, "41ffe3"); // jmp r11
    }

    private static ByteBuffer emit(ByteBuffer code, String hex) {
        return code.put(HexFormat.of().parseHex(hex));
    }

    private void call(ByteBuffer code, String function) {
        emit(code, "48b8").putLong(functions.getOrDefault(function, 0L)); // mov rax, function
        emit(code, "ffd0"); // call rax
    }

    /** Emits a short jump forwards, and returns what {@link #land} needs to complete it. */
    private static int jump(ByteBuffer code, String hex) {
        return emit(code, hex + "00").position();
    }

    private static void land(ByteBuffer code, int jump) {
        code.put(jump - 1, (byte) (code.position() - jump));
    }
}
