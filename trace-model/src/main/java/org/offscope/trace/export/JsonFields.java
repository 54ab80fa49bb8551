package org.offscope.trace.export;

import java.io.OutputStream;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/** Writes an event's fields as the properties of the open object. */
record JsonFields(JsonGenerator json) implements EventFields.Sink {
    private static final List<SerializedString> KEYS = ExportField.ALL.stream()
            .map(field -> new SerializedString(field.key))
            .toList();

    /** A generator that leaves the stream open, and an interrupted document visibly unfinished. */
    static JsonGenerator open(OutputStream out) {
        return JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
                .rootValueSeparator("")
                .build()
                .createGenerator(ObjectWriteContext.empty(), out);
    }

    @Override
    public void number(ExportField field, long value) {
        json.writeName(KEYS.get(field.ordinal())).writeNumber(value);
    }

    @Override
    public void text(ExportField field, String value) {
        json.writeName(KEYS.get(field.ordinal())).writeString(value);
    }
}
