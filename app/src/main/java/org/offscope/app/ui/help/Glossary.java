package org.offscope.app.ui.help;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The domain's terms, each with a one-line explanation, from {@code glossary.txt} among the resources. */
public final class Glossary {
    private static final int MOST_IN_ONE_TEXT = 3;
    private static final List<Term> ALL = load();

    /** A term that is {@code jargon} is explained inside a sentence too; an everyday word only where it stands alone. */
    public record Term(String name, String meaning, boolean jargon, Pattern spellings) {
        /** The name and the meaning on one line. */
        public String describe() {
            return name + ": " + meaning;
        }
    }

    private Glossary() {}

    public static List<Term> all() {
        return ALL;
    }

    /** A line for each term in {@code text}; empty if it has none. */
    public static String explain(String text) {
        String words = text.strip();
        return ALL.stream()
                .filter(term -> term.spellings().matcher(words).matches())
                .findFirst()
                .map(Term::describe)
                .orElseGet(() -> ALL.stream()
                        .filter(term ->
                                term.jargon() && term.spellings().matcher(words).find())
                        .limit(MOST_IN_ONE_TEXT)
                        .map(Term::describe)
                        .collect(Collectors.joining("\n")));
    }

    private static List<Term> load() {
        try (InputStream text =
                Objects.requireNonNull(Glossary.class.getResourceAsStream("/org/offscope/glossary.txt"))) {
            return new String(text.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(Glossary::term)
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Term term(String line) {
        boolean jargon = line.startsWith("*");
        int colon = line.indexOf(": ");
        List<String> names = List.of(line.substring(jargon ? 1 : 0, colon).split(" \\| "));
        String any = names.stream().map(Pattern::quote).collect(Collectors.joining("|"));
        Pattern spellings = Pattern.compile("(?<![\\w-])(?:" + any + ")(?:e?s)?(?![\\w-])", Pattern.CASE_INSENSITIVE);
        return new Term(names.getFirst(), line.substring(colon + 2), jargon, spellings);
    }
}
