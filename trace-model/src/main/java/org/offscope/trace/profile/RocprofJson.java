package org.offscope.trace.profile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.offscope.trace.Events.ABSENT;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** The JSON of AMD's profilers: rocprof's Chrome trace, and rocprofv3's own. */
public final class RocprofJson {
    private static final String VERSION_3 = "rocprofiler-sdk-tool";
    /** By {@code rocprofiler_memory_copy_operation_t}. */
    private static final Map<String, String> COPIES = Map.of(
            "2", "MEMORY_COPY_HOST_TO_DEVICE", "3", "MEMORY_COPY_DEVICE_TO_HOST", "4", "MEMORY_COPY_DEVICE_TO_DEVICE");

    private static final Set<String> LISTS =
            Set.of("traceEvents", "agents", "kernel_symbols", "kernel_dispatch", "memory_copy");
    private static final Set<String> WRAPPERS = Set.of(VERSION_3, "buffer_records");
    private static final int RECORDS_BETWEEN_REPORTS = 1 << 12;

    private final ProfileWriter out;
    private final Runnable progress;
    /** By id: rocprof's processes, or rocprofv3's kernels and agents. */
    private final Map<String, String> names = new HashMap<>();
    /** The values of one record, by their paths in it. */
    private final Map<String, String> record = new HashMap<>();

    private long records;

    public RocprofJson(ProfileWriter out, Runnable progress) {
        this.out = out;
        this.progress = progress;
    }

    public static boolean recognises(byte[] head) {
        String text = new String(head, ISO_8859_1);
        return text.indexOf('{') >= 0
                && (text.contains('"' + VERSION_3 + '"')
                        || (text.contains("\"traceEvents\"")
                                && (text.contains("\"sort_index\"") || text.contains("\"BeginNs\""))
                                && !text.contains("\"detail\"")));
    }

    /** Both tools write the names before the records that refer to them. */
    public void read(String name, InputStream input) throws IOException {
        try (JsonParser json = new JsonFactory().createParser(ObjectReadContext.empty(), input)) {
            json.nextToken();
            descend(json);
        } catch (JacksonIOException failure) {
            throw failure.getCause();
        } catch (JacksonException _) {
            out.notice(name + " is cut short or damaged; only its first part was read.");
        }
    }

    private void descend(JsonParser json) {
        if (json.currentToken() == JsonToken.START_ARRAY) {
            while (json.nextToken() == JsonToken.START_OBJECT) {
                descend(json);
            }
            return;
        }
        for (String key; (key = json.nextName()) != null; ) {
            JsonToken value = json.nextToken();
            if (WRAPPERS.contains(key) && value.isStructStart()) {
                descend(json);
            } else if (LISTS.contains(key) && value == JsonToken.START_ARRAY) {
                while (json.nextToken() == JsonToken.START_OBJECT) {
                    record.clear();
                    flatten(json, "");
                    take(key);
                    if (++records % RECORDS_BETWEEN_REPORTS == 0) {
                        progress.run();
                    }
                }
            } else {
                json.skipChildren();
            }
        }
    }

    private void flatten(JsonParser json, String path) {
        for (String key; (key = json.nextName()) != null; ) {
            if (json.nextToken() == JsonToken.START_OBJECT) {
                flatten(json, path + key + ".");
            } else {
                record.put(path.isEmpty() ? key : path + key, json.getValueAsString(""));
                json.skipChildren();
            }
        }
    }

    private void take(String list) {
        switch (list) {
            case "agents" -> names.put("agent " + text("id.handle"), text("node_id"));
            case "kernel_symbols" ->
                names.put(
                        "kernel " + text("kernel_id"),
                        record.getOrDefault("formatted_kernel_name", text("kernel_name")));
            case "kernel_dispatch" -> dispatch();
            case "memory_copy" ->
                add(
                        COPIES.getOrDefault(text("operation"), "MEMORY_COPY_NONE"),
                        agent(text("operation").equals("2") ? "dst_agent_id" : "src_agent_id"),
                        ABSENT,
                        ABSENT);
            default -> chromeEvent();
        }
    }

    private void dispatch() {
        long blocks = 1;
        long threads = 1;
        for (String axis : List.of("x", "y", "z")) {
            long size = Math.max(1, number("dispatch_info.workgroup_size." + axis));
            threads *= size;
            blocks *= Math.ceilDiv(Math.max(1, number("dispatch_info.grid_size." + axis)), size);
        }
        String kernel = "kernel " + text("dispatch_info.kernel_id");
        boolean hasGrid = record.containsKey("dispatch_info.grid_size.x");
        add(
                names.getOrDefault(kernel, kernel),
                agent("dispatch_info.agent_id"),
                hasGrid ? blocks : ABSENT,
                hasGrid ? threads : ABSENT);
    }

    private String agent(String key) {
        return names.getOrDefault("agent " + text(key + ".handle"), "");
    }

    private void add(String name, String device, long blocks, long threads) {
        long start = number("start_timestamp");
        long end = number("end_timestamp");
        out.add(
                name,
                device,
                start,
                start == ABSENT || end < start ? ABSENT : end - start,
                number("bytes"),
                blocks,
                threads);
    }

    /** The events of a GPU's process are kernels, and those of COPY are copies. */
    private void chromeEvent() {
        String process = names.getOrDefault(text("pid"), "");
        if (text("ph").equals("M") && text("name").equals("process_name")) {
            names.put(text("pid"), text("args.name"));
        } else if (text("ph").equals("X")
                && (process.startsWith("GPU")
                        || (process.equals("COPY") && ProfileWriter.isMemoryOperation(text("name"))))) {
            out.add(
                    text("name"),
                    process.equals("COPY") ? text("args.dev-id") : process,
                    nanos("args.BeginNs", "ts"),
                    nanos("args.DurationNs", "dur"),
                    ABSENT,
                    ABSENT,
                    ABSENT);
        }
    }

    private long nanos(String exact, String micros) {
        return record.containsKey(exact) ? number(exact) : Quantities.read(text(micros), 1_000, false);
    }

    private String text(String key) {
        return record.getOrDefault(key, "");
    }

    private long number(String key) {
        return Quantities.read(text(key), 1, false);
    }
}
