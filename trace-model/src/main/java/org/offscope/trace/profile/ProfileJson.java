package org.offscope.trace.profile;

import static org.offscope.trace.Events.ABSENT;
import static org.offscope.trace.Events.NONE;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.InputException;
import org.offscope.trace.Lane;
import org.offscope.trace.TextPosition;
import org.offscope.trace.log.parser.EventWriter;
import org.offscope.trace.log.parser.Kernels;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.Keywords;
import org.offscope.trace.log.token.Line;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Streams the JSON that libomptarget writes: a {@code LIBOMPTARGET_PROFILE}, or the record of one kernel. */
public final class ProfileJson {
    private static final int SPANS_BETWEEN_REPORTS = 4096;
    private static final int MAX_LEAD_BYTES = 128;
    private static final Keywords KEYS =
            new Keywords("\"traceEvents\"", "\"ArgOffsets\"", "\"ArgPtrs\"", "\"NumTeamsClause\"");

    private final String name;
    private final int text;
    private final EventWriter writer;
    private final Kernels kernels;
    private final int rank;
    private final LongConsumer listener;
    private final Map<String, Long> recordNumbers = new HashMap<>();
    private @Nullable String recordedKernel;
    private @Nullable ProfileParser profile;
    private long spans;
    private long origin;
    private long documentStart;
    private boolean hasContent;

    public ProfileJson(String name, int text, EventWriter writer, Kernels kernels, int rank, LongConsumer listener) {
        this.name = name;
        this.text = text;
        this.writer = writer;
        this.kernels = kernels;
        this.rank = rank;
        this.listener = listener;
    }

    /** Where the JSON starts, after at most a few short lines such as a code fence; negative if the text is no JSON. */
    public static int start(byte[] head) {
        Cursor text = new Cursor(head, 0, head.length);
        int brace = text.find("{");
        boolean early = brace != Cursor.NOT_FOUND
                && brace <= MAX_LEAD_BYTES
                && !text.slice(0, brace).contains("target ");
        return early && KEYS.in(text.slice(brace, head.length)) ? brace : Cursor.NOT_FOUND;
    }

    /** Reads every document from {@code start} on, as the files of several runs may have been joined. */
    public void read(InputStream input, int start) throws IOException {
        input.skipNBytes(start);
        CompactSpans compact = new CompactSpans(input, text, start);
        if (compact.open()) {
            for (ProfileParser.Span span; (span = compact.next()) != null; ) {
                accept(span);
            }
        }
        origin = compact.restOffset();
        boolean inDocument = false;
        try (JsonParser json = new JsonFactory().createParser(ObjectReadContext.empty(), compact.rest())) {
            while (json.nextToken() == JsonToken.START_OBJECT) {
                inDocument = true;
                readDocument(json);
                inDocument = false;
                if (!finishDocument()) {
                    writer.builder()
                            .notice(name + " is JSON, but not libomptarget's; LIBOMPTARGET_PROFILE=FILE writes that.");
                }
            }
        } catch (JacksonIOException failure) {
            throw failure.getCause();
        } catch (JacksonException failure) {
            if (inDocument) {
                keepFirstPart(failure);
            }
        }
        writer.builder().publish();
    }

    private void keepFirstPart(JacksonException failure) throws InputException {
        TokenStreamLocation location = failure.getLocation();
        String damage = name + " is cut short or damaged"
                + (location == null ? "" : " at byte " + (origin + location.getByteOffset()));
        if (!finishDocument() && !hasContent) {
            throw new InputException(damage + ", and nothing before that is of use; copy the file again.", failure);
        }
        writer.builder().notice(damage + "; only what comes before was read.");
    }

    /** Returns whether the document was libomptarget's. */
    private boolean finishDocument() {
        boolean known = profile != null && profile.finish(name);
        if (profile == null && recordedKernel != null) {
            addRecordedLaunch(recordedKernel);
            known = true;
        }
        profile = null;
        recordedKernel = null;
        hasContent |= known;
        return known;
    }

    private void readDocument(JsonParser json) {
        documentStart = origin + json.currentTokenLocation().getByteOffset();
        for (String key; (key = json.nextName()) != null; ) {
            JsonToken value = json.nextToken();
            if (key.equals("traceEvents") && value == JsonToken.START_ARRAY) {
                readSpans(json);
            } else if (key.equals("Name") && value == JsonToken.VALUE_STRING) {
                recordedKernel = json.getString();
            } else if (value == JsonToken.VALUE_NUMBER_INT
                    && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
                recordNumbers.put(key, json.getLongValue());
            }
            json.skipChildren();
        }
    }

    private void addRecordedLaunch(String symbol) {
        int device = Line.deviceNumber(recordNumbers.getOrDefault("DeviceId", ABSENT));
        writer.moveTo(TextPosition.pack(text, documentStart));
        int event = writer.add(EventKind.LAUNCH, writer.builder().lane(new Lane(rank, device, Lane.UNKNOWN)), NONE);
        writer.link(Column.KERNEL, event, kernels.named(symbol, null));
        writer.put(Column.REQUESTED_BLOCKS, event, recordNumbers.getOrDefault("NumTeamsClause", ABSENT));
        writer.put(Column.REQUESTED_THREADS, event, recordNumbers.getOrDefault("ThreadLimitClause", ABSENT));
        writer.tell(Aspect.LAUNCHES);
    }

    private void readSpans(JsonParser json) {
        while (json.nextToken() == JsonToken.START_OBJECT) {
            long offset = origin + json.currentTokenLocation().getByteOffset();
            accept(readSpan(json, TextPosition.pack(text, offset)));
        }
    }

    private void accept(ProfileParser.Span span) {
        if (profile == null) {
            profile = new ProfileParser(writer, kernels, rank);
        }
        profile.accept(span);
        if (++spans % SPANS_BETWEEN_REPORTS == 0) {
            writer.builder().publish();
            listener.accept(TextPosition.unpack(span.position()).offset());
        }
    }

    private static ProfileParser.Span readSpan(JsonParser json, long position) {
        String title = "";
        String detail = "";
        long thread = 0;
        long start = ABSENT;
        long duration = ABSENT;
        long count = ABSENT;
        // The keys of "args" are read as if they were the span's own, apart from a "name" in there.
        for (int depth = 1; depth > 0; ) {
            String key = json.nextName();
            if (key == null) {
                depth--;
                continue;
            }
            JsonToken value = json.nextToken();
            switch (key) {
                case "name" -> title = depth == 1 ? json.getValueAsString("") : title;
                case "detail" -> detail = json.getValueAsString("");
                case "tid" -> thread = json.getValueAsLong();
                case "ts" -> start = nanos(json, value);
                case "dur" -> duration = nanos(json, value);
                case "count" -> count = json.getValueAsLong();
                default -> {}
            }
            if (value == JsonToken.START_OBJECT && key.equals("args")) {
                depth++;
            } else {
                json.skipChildren();
            }
        }
        return new ProfileParser.Span(title, detail, thread, start, duration, count, position);
    }

    private static long nanos(JsonParser json, JsonToken micros) {
        return micros == JsonToken.VALUE_NUMBER_INT
                ? json.getLongValue() * 1000
                : Math.round(json.getValueAsDouble() * 1000);
    }
}
