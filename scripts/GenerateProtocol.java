import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Usage: GenerateProtocol FOLDER (HEADER CLASS)... Writes each C header's constants, enums and struct layouts as a Java
 * class, so that the numbers which both languages need are defined once.
 */
public final class GenerateProtocol {
    private static final Pattern COMMENT = Pattern.compile("/\\*.*?\\*/", Pattern.DOTALL);
    private static final Pattern DEFINE = Pattern.compile("(?m)^#define (\\w+) (?:(\".*\")|(\\w+?)u?)$");
    private static final Pattern ENUM = Pattern.compile("enum (?:\\w+ )?\\{(.*?)}", Pattern.DOTALL);
    private static final Pattern STRUCT = Pattern.compile("struct (\\w+) \\{(.*?)}", Pattern.DOTALL);
    private static final Pattern FIELD = Pattern.compile("(?:_Atomic )?(?:char|uint(\\d+)_t) (\\w+)(?:\\[(\\d+)])?");

    private GenerateProtocol() {}

    public static void main(String[] arguments) throws IOException {
        for (int i = 1; i < arguments.length; i += 2) {
            String source = translate(Path.of(arguments[i]), arguments[i + 1]);
            Path file = Path.of(arguments[0], arguments[i + 1].replace('.', '/') + ".java");
            // An untouched file spares Maven a compilation.
            if (!Files.exists(file) || !Files.readString(file).equals(source)) {
                Files.createDirectories(file.getParent());
                Files.writeString(file, source);
            }
        }
    }

    private static String translate(Path header, String className) throws IOException {
        String text = COMMENT.matcher(Files.readString(header)).replaceAll("");
        List<String> members = new ArrayList<>();
        DEFINE.matcher(text).results().forEach(define -> members.add(define(define)));
        ENUM.matcher(text).results().forEach(values -> members.addAll(enumerators(values.group(1))));
        STRUCT.matcher(text).results().forEach(struct -> members.add(layout(struct.group(1), struct.group(2))));
        int dot = className.lastIndexOf('.');
        return """
                package %s;

                /** Generated from protocol/%s, which says what each name means. */
                final class %s {
                %s
                    private %3$s() {}
                }
                """.formatted(
                        className.substring(0, dot),
                        header.getFileName(),
                        className.substring(dot + 1),
                        String.join("\n", members).indent(4));
    }

    private static String define(MatchResult define) {
        return define.group(2) != null
                ? constant("String", define.group(1), define.group(2))
                : constant("int", define.group(1), define.group(3));
    }

    private static String constant(String type, String name, Object value) {
        return "static final %s %s = %s;".formatted(type, name, value);
    }

    private static List<String> enumerators(String body) {
        List<String> constants = new ArrayList<>();
        int next = 0;
        for (String enumerator : body.strip().split("\\s*,\\s*")) {
            String[] parts = enumerator.split(" = ");
            int value = parts.length > 1 ? Integer.decode(parts[1]) : next;
            constants.add(constant("int", parts[0], value));
            next = value + 1;
        }
        return constants;
    }

    /** Each field is aligned to the size of its type, as on every 64-bit Linux. */
    private static String layout(String struct, String body) {
        List<String> fields = new ArrayList<>();
        int end = 0;
        for (String declaration : body.strip().split("\\s*;\\s*")) {
            MatchResult field = FIELD.matcher(declaration)
                    .results()
                    .filter(found -> found.group().equals(declaration))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("cannot lay out '" + declaration + "'"));
            int size = field.group(1) == null ? 1 : Integer.parseInt(field.group(1)) / Byte.SIZE;
            int offset = Math.ceilDiv(end, size) * size;
            end = offset + size * (field.group(3) == null ? 1 : Integer.parseInt(field.group(3)));
            fields.add("%s(%d)".formatted(field.group(2).toUpperCase(Locale.ROOT), offset));
        }
        return """

                enum %s {
                    %s;

                    static final int BYTES = %d;

                    final int offset;

                    %1$s(int offset) {
                        this.offset = offset;
                    }
                }""".formatted(Character.toUpperCase(struct.charAt(0)) + struct.substring(1), String.join(",\n    ", fields), end);
    }
}
