package org.offscope.trace.recording;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.TraceBuilder;

/** Turns the names that LLVM's compilers give to a construct's map items into the user's own. */
final class ItemNames {
    private static final Pattern FIRST_FIELDS = Pattern.compile(";([^;]*);([^;]*);(\\d+;\\d+);.*", Pattern.DOTALL);
    private static final Pattern FILE = Pattern.compile("/.*|.*\\.\\w+", Pattern.DOTALL);
    private static final Pattern OWNER = Pattern.compile("(\\w+)(?:\\.|->|%)\\w+(?:[\\[(].*)?$");
    private static final Pattern FORTRAN_SECTION = Pattern.compile("\\([^%]*\\)$");
    private static final String UNKNOWN = "unknown";
    private static final int MEMBER_OF_SHIFT = 48;

    /** Clang writes {@code ;expression;file;line;column;;}, and Flang swaps the first two. */
    record Ident(@Nullable String expression, @Nullable String fortranFile, String lineAndColumn) {
        static Ident parse(String text) {
            Matcher fields = FIRST_FIELDS.matcher(text);
            if (!fields.matches()) {
                return new Ident(null, null, "");
            }
            String first = fields.group(1);
            String second = fields.group(2);
            if (FILE.matcher(first).matches() && !FILE.matcher(second).matches() && !second.contains("<")) {
                return new Ident(second.equals(UNKNOWN) ? null : second, first, fields.group(3));
            }
            boolean placeholder = first.isEmpty() || (first.equals(UNKNOWN) && second.equals(UNKNOWN));
            return new Ident(placeholder ? null : first, null, fields.group(3));
        }

        String declaration() {
            return fortranFile + ";" + lineAndColumn;
        }
    }

    private final TraceBuilder builder;

    /** Flang names no array that it maps implicitly, but says where it is declared, as it does for a named one. */
    private final Map<String, String> arraysByDeclaration = new HashMap<>();

    ItemNames(TraceBuilder builder) {
        this.builder = builder;
    }

    /** An id of the trace's strings, or {@link Events#NONE}, for each item. */
    int[] of(List<Ident> idents, long[] types) {
        int[] names = new int[types.length];
        for (int i = 0; i < names.length; i++) {
            String expression = idents.get(i).expression();
            names[i] = expression == null ? Events.NONE : builder.string(expression);
            int owner = ownerOf(types[i]);
            if (expression != null && owner >= 0 && owner < i && names[owner] == Events.NONE) {
                // The item that spans a struct's mapped members has no name, so it takes the start of theirs.
                Matcher start = OWNER.matcher(expression);
                names[owner] = start.lookingAt() ? builder.string(start.group(1)) : Events.NONE;
            }
            boolean isElements = (types[i] & MapType.POINTER_AND_OBJECT) != 0 && owner >= 0 && owner <= i - 2;
            if (isElements && idents.get(i).fortranFile() != null) {
                nameArray(idents, owner, i, names);
            }
        }
        return names;
    }

    private static int ownerOf(long type) {
        return (int) (type >>> MEMBER_OF_SHIFT) - 1;
    }

    /**
     * Flang maps an array as one or more parts of its descriptor, which have its name, then the descriptor's pointer,
     * and then the elements.
     */
    private void nameArray(List<Ident> idents, int owner, int elements, int[] names) {
        int first = elements - 2;
        Ident named = idents.get(first);
        while (first > owner && idents.get(first - 1).equals(named)) {
            first--;
        }
        String declaration = idents.get(elements).declaration();
        String section = named.expression() != null ? named.expression() : arraysByDeclaration.get(declaration);
        String array =
                section == null ? "an array" : FORTRAN_SECTION.matcher(section).replaceFirst("");
        if (section != null && first == owner) {
            arraysByDeclaration.put(declaration, array);
        }
        Arrays.fill(names, first, elements, builder.descriptor("descriptor of " + array));
        names[elements] = section == null ? Events.NONE : builder.string(section);
    }
}
