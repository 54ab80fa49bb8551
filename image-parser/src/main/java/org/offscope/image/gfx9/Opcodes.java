package org.offscope.image.gfx9;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One processor's part of the table in {@code opcodes.txt}. */
final class Opcodes {
    private static final Map<Processor, Opcodes> LOADED = new ConcurrentHashMap<>();
    private static final int MOST = 1 << 10;
    private static final Map<Encoding, Integer> IN_VOP3 =
            Map.of(Encoding.VOPC, 0, Encoding.VOP2, 256, Encoding.VOP1, 320);

    /** {@code hasForms} if its mnemonic is printed with a suffix for the encoding. */
    record Opcode(String name, boolean hasForms, List<String> operands) {}

    private final @Nullable Opcode[] all = new Opcode[Encoding.values().length * MOST];

    private Opcodes(Processor processor) {
        Encoding encoding = Encoding.OTHER;
        for (String line : table().lines().toList()) {
            if (line.startsWith("[")) {
                encoding = Encoding.valueOf(line.substring(1, line.length() - 1));
            } else if (!line.startsWith("#")) {
                List<String> words = List.of(line.split(" ", -1));
                if (processor.isAmong(words.get(1))) {
                    add(encoding, Integer.parseInt(words.getFirst()), words.get(2), words.subList(3, words.size()));
                }
            }
        }
    }

    private static String table() {
        try (InputStream in = Objects.requireNonNull(Opcodes.class.getResourceAsStream("opcodes.txt"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Opcodes of(Processor processor) {
        return LOADED.computeIfAbsent(processor, Opcodes::new);
    }

    private void add(Encoding encoding, int number, String mnemonic, List<String> operands) {
        boolean hasForms = mnemonic.endsWith("_e32");
        String name = mnemonic.replace("_e32", "");
        all[encoding.ordinal() * MOST + number] = new Opcode(name, hasForms, operands);
        if (hasForms) {
            List<String> wide = new ArrayList<>(operands);
            Collections.replaceAll(wide, "V", encoding == Encoding.VOPC ? "D2" : "k2");
            Collections.replaceAll(wide, "v", "c2");
            all[Encoding.VOP3.ordinal() * MOST + IN_VOP3.getOrDefault(encoding, 0) + number] =
                    new Opcode(name, true, wide);
        }
    }

    @Nullable
    Opcode find(Encoding encoding, int word) {
        return all[encoding.ordinal() * MOST + encoding.opcodeOf(word)];
    }
}
