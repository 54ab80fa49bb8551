package org.offscope.app.ui.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.offscope.app.shared.ErrorText;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** One JSON file of the window's. Nothing that is wrong with it is fatal, and nothing in it is destroyed. */
final class SavedFile<T> {
    private static final int NEWEST_VERSION = 1;
    private static final int MOST_BYTES = 16 << 20;

    private final Path file;
    private final Class<T> type;
    private final T defaults;
    private final Consumer<String> problems;

    SavedFile(Path file, Class<T> type, T defaults, Consumer<String> problems) {
        this.file = file;
        this.type = type;
        this.defaults = defaults;
        this.problems = problems;
    }

    /** The file's value, or else the defaults. */
    T load() {
        try {
            return read();
        } catch (IOException failure) {
            problems.accept("the defaults are used, because " + ErrorText.sentence(failure));
            return defaults;
        }
    }

    /** Reads the file anew before changing it, so that two windows keep each other's entries. */
    void change(UnaryOperator<T> change) {
        try {
            T old = read();
            T changed = change.apply(old);
            if (!changed.equals(old)) {
                write(changed);
            }
        } catch (IOException failure) {
            problems.accept("settings are not saved, because " + ErrorText.sentence(failure));
        }
    }

    /** Loading the mapper takes a while, so a first start, which has no file, goes without it. */
    private static final class Json {
        static final JsonMapper MAPPER = JsonMapper.builder()
                .enable(SerializationFeature.INDENT_OUTPUT)
                .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .build();
    }

    private T read() throws IOException {
        if (!Files.exists(file)) {
            return defaults;
        }
        if (!Files.isRegularFile(file)) {
            throw new IOException(file + " is not a file; move it away.");
        }
        if (Files.size(file) > MOST_BYTES) {
            return setAside();
        }
        try {
            JsonNode tree = Json.MAPPER.readTree(Files.readAllBytes(file));
            int version = tree.path("version").intValue(0);
            if (version < 1) {
                return setAside();
            }
            if (version > NEWEST_VERSION) {
                throw new IOException(file + " was written by a newer Offscope; it is left as it is.");
            }
            return Json.MAPPER.treeToValue(tree, type);
        } catch (RuntimeException _) {
            // The parser's complaint, or a record's refusal of a missing or impossible value.
            return setAside();
        }
    }

    private T setAside() throws IOException {
        Path aside = file.resolveSibling(file.getFileName() + ".damaged");
        for (int number = 2; Files.exists(aside); number++) {
            aside = file.resolveSibling(file.getFileName() + ".damaged-" + number);
        }
        Files.move(file, aside);
        problems.accept(
                file + " was damaged, so it is set aside as " + aside.getFileName() + " and the defaults are used.");
        return defaults;
    }

    /** A temporary file is private to the user, as a run's environment should be. A link to the file stays a link. */
    private void write(T value) throws IOException {
        Path target = Files.exists(file) ? file.toRealPath() : file;
        Path folder = Files.createDirectories(target.resolveSibling(""));
        Path draft = Files.createTempFile(folder, ".", ".json");
        try {
            Files.writeString(draft, Json.MAPPER.writeValueAsString(value) + "\n");
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
