package org.offscope.app.cli.check;

import java.util.List;
import org.offscope.app.shared.JsonWriter;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Evidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.report.EvidenceText;

/** Writes a finding's properties. docs/findings.md describes the keys, which are a contract. */
record FindingsJson(JsonWriter json, EvidenceText texts) {
    static JsonWriter write(JsonWriter json, String key, List<Finding> findings, Trace trace) {
        return json.objects(key, findings, new FindingsJson(json, new EvidenceText(trace))::finding);
    }

    private void finding(Finding finding) {
        json.put("rule", finding.rule().id())
                .put("severity", finding.severity().id())
                .put("confidence", finding.confidence().id())
                .put("variable", finding.variable())
                .put(
                        "location",
                        finding.location() == null ? null : finding.location().label())
                .put("kernel", finding.kernel())
                .put("count", finding.count())
                .put("bytes", finding.bytes())
                .put("nanos", finding.nanos())
                .put("message", finding.message())
                .put("fix", finding.fix())
                .objects("evidence", finding.evidence(), this::evidence)
                .objects("ranges", finding.ranges(), this::range);
    }

    private void evidence(Evidence evidence) {
        json.put("role", evidence.role()).put("description", texts.describe(evidence));
        if (evidence instanceof Evidence.Event(var _, int event)) {
            json.put("event", event);
            texts.line(event)
                    .ifPresent(line -> json.put("file", line.file())
                            .put("line", line.number())
                            .put("text", line.text()));
        }
    }

    private void range(Finding.Range range) {
        json.put("label", range.label()).put("address", Units.address(range.address()));
        json.put("bytes", range.bytes());
    }
}
