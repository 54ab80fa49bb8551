package org.offscope.app.shared;

import java.io.PrintStream;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;

/** Streams the properties of one JSON object. A value is text, a number, a boolean, a list of texts, or null or empty for unknown. */
public record JsonWriter(JsonGenerator json) {
    /** Prints an object on one line. */
    public static void print(PrintStream out, Consumer<JsonWriter> properties) {
        JsonFactory factory = JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build();
        try (JsonGenerator json = factory.createGenerator(ObjectWriteContext.empty(), out)) {
            json.writeStartObject();
            properties.accept(new JsonWriter(json));
            json.writeEndObject();
        }
        out.println();
    }

    /** Writes null for what is unknown. */
    public JsonWriter put(String key, @Nullable Object value) {
        json.writeName(key);
        switch (unwrap(value)) {
            case null -> json.writeNull();
            case Boolean flag -> json.writeBoolean(flag);
            case Double real -> json.writeNumber(real);
            case Number number -> json.writeNumber(number.longValue());
            case List<?> texts -> json.writeArray(texts.toArray(String[]::new), 0, texts.size());
            case Object text -> json.writeString((String) text);
        }
        return this;
    }

    /** Leaves out what is unknown. */
    public JsonWriter putIfKnown(String key, @Nullable Object value) {
        return unwrap(value) == null ? this : put(key, value);
    }

    private static @Nullable Object unwrap(@Nullable Object value) {
        return switch (value) {
            case OptionalInt number -> number.isPresent() ? number.getAsInt() : null;
            case OptionalLong number -> number.isPresent() ? number.getAsLong() : null;
            case null, default -> value;
        };
    }

    /** Writes an object with the properties of a value, or null. */
    public <T> JsonWriter object(String key, @Nullable T value, Consumer<T> properties) {
        if (value == null) {
            return put(key, null);
        }
        json.writeObjectPropertyStart(key);
        properties.accept(value);
        json.writeEndObject();
        return this;
    }

    /** Writes an array with an object for each item. */
    public <T> JsonWriter objects(String key, List<T> items, Consumer<T> properties) {
        json.writeArrayPropertyStart(key);
        for (T item : items) {
            json.writeStartObject();
            properties.accept(item);
            json.writeEndObject();
        }
        json.writeEndArray();
        return this;
    }
}
