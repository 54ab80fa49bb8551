package org.offscope.app.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.offscope.app.cli.Outcome;
import tools.jackson.databind.JsonNode;

/** What {@code check --json} said. */
record Checked(List<JsonNode> findings) {
    static Checked of(Path... files) {
        List<Object> words = new ArrayList<>(List.of("check", "--json"));
        words.addAll(List.of(files));
        return from(Outcome.of(words.toArray()));
    }

    static Checked ofText(String log) {
        return from(Outcome.withInput(log.getBytes(StandardCharsets.UTF_8), "check", "--json", "-"));
    }

    private static Checked from(Outcome outcome) {
        assertThat(outcome.status()).as(outcome.err()).isZero();
        return new Checked(outcome.json().get("findings").valueStream().toList());
    }

    /** Each error and warning as {@code confidence rule variable}, without a variable that has no name. */
    List<String> grave() {
        return findings.stream()
                .filter(finding -> !text(finding, "severity").equals("note"))
                .map(Checked::brief)
                .toList();
    }

    /** As {@link #grave}, with the notes. Whether waste is one depends on the time that it took. */
    List<String> all() {
        return findings.stream().map(Checked::brief).toList();
    }

    List<String> rules() {
        return findings.stream().map(finding -> text(finding, "rule")).toList();
    }

    JsonNode only(String rule) {
        List<JsonNode> found = findings.stream()
                .filter(finding -> text(finding, "rule").equals(rule))
                .toList();
        assertThat(found).as("%s among %s", rule, findings).hasSize(1);
        return found.getFirst();
    }

    String message(String rule) {
        return text(only(rule), "message");
    }

    private static String brief(JsonNode finding) {
        return (text(finding, "confidence") + " " + text(finding, "rule") + " " + text(finding, "variable")).strip();
    }

    static String text(JsonNode node, String key) {
        return node.get(key).isNull() ? "" : node.get(key).asString();
    }
}
