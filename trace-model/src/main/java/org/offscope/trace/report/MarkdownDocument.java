package org.offscope.trace.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** GitHub's Markdown. */
final class MarkdownDocument implements Document {
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|&~#$@!]");
    private static final int BAR_WIDTH = 30;

    private final StringBuilder page = new StringBuilder();

    private void block(Stream<String> lines) {
        page.append(page.isEmpty() ? "" : "\n");
        lines.forEach(line -> page.append(line).append('\n'));
    }

    @Override
    public void heading(int level, String text) {
        block(Stream.of("#".repeat(level + 1) + " " + escaped(text)));
    }

    @Override
    public void paragraph(String text) {
        block(Stream.of(escaped(text)));
    }

    @Override
    public void list(List<String> items) {
        block(items.stream().map(item -> "- " + escaped(item)));
    }

    /** No line can close the fence, as each is indented too far for that. */
    @Override
    public void code(List<String> lines) {
        block(Stream.of(Stream.of("```"), lines.stream().map(line -> "    " + Document.oneLine(line)), Stream.of("```"))
                .flatMap(Function.identity()));
    }

    @Override
    public void table(List<List<String>> rows) {
        List<String> lines = rows.stream()
                .map(row -> row.stream().map(MarkdownDocument::escaped).collect(Collectors.joining(" | ", "| ", " |")))
                .collect(Collectors.toCollection(ArrayList::new));
        lines.add(1, "|---".repeat(rows.getFirst().size()) + "|");
        block(lines.stream());
    }

    @Override
    public void chart(List<Bar> bars) {
        code(bars.stream()
                .map(bar -> ("%-12s%-" + BAR_WIDTH + "s  %s")
                        .formatted(bar.label(), "█".repeat((int) Math.round(bar.share() * BAR_WIDTH)), bar.caption()))
                .toList());
    }

    @Override
    public String finish() {
        return page.toString();
    }

    private static String escaped(String plain) {
        return MARKUP.matcher(Document.oneLine(plain)).replaceAll("\\\\$0");
    }
}
