package org.offscope.trace.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.offscope.trace.InputException;

/** The lines of a source file. */
public record SourceFile(Path path, List<String> lines) {
    /** Larger files are refused. */
    static final int MAX_BYTES = 8 << 20;

    private static final Pattern TARGET_REGION = Pattern.compile(
            "\\s*(?:#\\s*pragma\\s+|[!c*]\\$)omp\\s+target\\b(?!\\s+(?:data|enter|exit|update)\\b)",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern LOOP_HEAD = Pattern.compile("\\s*for\\s*\\([^;]*;[^;]*;[^;]*\\)\\s*\\{?\\s*(//.*)?");
    private static final Pattern DIRECTIVE = Pattern.compile(
            "\\s*(?:#\\s*pragma\\s+|[!c*]\\$|_Pragma\\s*\\(\\s*\")omp\\s+(\\w+)", Pattern.CASE_INSENSITIVE);

    /** Reads a file as UTF-8, with any line endings. */
    public static SourceFile read(Path path) throws IOException {
        if (!Files.isRegularFile(path) || Files.size(path) > MAX_BYTES) {
            throw new InputException(path + " is not a source file of at most 8 MiB; open it in an editor instead.");
        }
        String text = new String(Files.readAllBytes(path), UTF_8);
        return new SourceFile(path, text.replace("\uFEFF", "").lines().toList());
    }

    /** Whether a line, counted from 1, holds a directive that launches a kernel. */
    public boolean startsTargetRegion(int line) {
        return line >= 1
                && line <= lines.size()
                && TARGET_REGION.matcher(lines.get(line - 1)).lookingAt();
    }

    /** The first word of the OpenMP directive on a line, such as {@code atomic}, in lower case; empty if it has none. */
    public String directiveAt(int line) {
        Matcher found = DIRECTIVE.matcher(line >= 1 && line <= lines.size() ? lines.get(line - 1) : "");
        return found.lookingAt() ? found.group(1).toLowerCase(Locale.ROOT) : "";
    }

    /** Whether the line has only OpenMP's work: a directive other than {@code atomic}, or the bare head of a directive's loop. */
    public boolean isOpenMps(int line) {
        int first = line;
        if (line > 1
                && line <= lines.size()
                && LOOP_HEAD.matcher(lines.get(line - 1)).matches()) {
            do {
                first--;
            } while (first > 1 && lines.get(first - 2).endsWith("\\"));
        }
        return !directiveAt(first).isEmpty() && !directiveAt(first).equals("atomic");
    }
}
