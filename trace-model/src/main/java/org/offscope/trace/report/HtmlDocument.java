package org.offscope.trace.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One HTML file that loads nothing and runs nothing, which its content security policy also tells the browser. */
final class HtmlDocument implements Document {
    private static final String HEAD = """
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>Offscope report</title>
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }
h1 { font-size: 1.5em; } h2 { font-size: 1.25em; margin-top: 1.6em; border-bottom: 1px solid #8884; } h3 { font-size: 1.05em; }
pre { background: #8881; padding: .6em .8em; overflow-x: auto; font-size: 13px; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 1em 0; }
th, td { padding: .2em .7em; text-align: right; border-bottom: 1px solid #8883; white-space: nowrap; }
th:first-child, td:first-child { text-align: left; white-space: normal; }
.chart td { border: 0; text-align: left; } .bar { height: 1.1em; min-width: 1px; background: #1f6fbf; }
</style>
""";

    private final StringBuilder page = new StringBuilder(HEAD);

    private static String tag(String name, String text) {
        return "<" + name + ">" + escaped(text) + "</" + name + ">";
    }

    private void block(String open, Stream<String> parts, String close) {
        page.append(parts.collect(Collectors.joining("\n", open, close))).append('\n');
    }

    @Override
    public void heading(int level, String text) {
        page.append(tag("h" + level, text)).append('\n');
    }

    @Override
    public void paragraph(String text) {
        page.append(tag("p", text)).append('\n');
    }

    @Override
    public void list(List<String> items) {
        block("<ul>", items.stream().map(item -> tag("li", item)), "</ul>");
    }

    @Override
    public void code(List<String> lines) {
        block("<pre>", lines.stream().map(HtmlDocument::escaped), "</pre>");
    }

    @Override
    public void table(List<List<String>> rows) {
        block(
                "<table>",
                IntStream.range(0, rows.size())
                        .mapToObj(row -> rows.get(row).stream()
                                .map(cell -> tag(row == 0 ? "th" : "td", cell))
                                .collect(Collectors.joining("", "<tr>", "</tr>"))),
                "</table>");
    }

    @Override
    public void chart(List<Bar> bars) {
        block(
                "<table class=\"chart\">",
                bars.stream()
                        .map(bar -> "<tr>" + tag("td", bar.label())
                                + String.format(
                                        Locale.ROOT,
                                        "<td style=\"width: 26em\"><div class=\"bar\" style=\"width: %.1f%%\"></div></td>",
                                        100 * bar.share())
                                + tag("td", bar.caption()) + "</tr>"),
                "</table>");
    }

    @Override
    public String finish() {
        return page + "</html>\n";
    }

    private static String escaped(String plain) {
        return Document.oneLine(plain)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
