package org.offscope.trace.recording;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.offscope.trace.Capture;
import org.offscope.trace.Events;
import org.offscope.trace.TraceBuilder;

/** Joins the parts of captured launches. One that is not whole is left out. */
final class RecordedCaptures {
    private static final String NOTICE =
            "Launches of the GPU were captured, so this recording holds the program's data. 'offscope replay' runs them again.";

    private final TraceBuilder builder;
    private final boolean copies;
    private final Map<Long, MemorySegment> images = new HashMap<>();
    private final Map<Long, Integer> launches = new HashMap<>();
    private final Map<Long, List<Capture.Part>> parts = new HashMap<>();

    RecordedCaptures(TraceBuilder builder, boolean copies) {
        this.builder = builder;
        this.copies = copies;
    }

    /** Returns whether the part is known. */
    boolean add(Fields fields, Definitions definitions) {
        long id = fields.unsigned();
        long kind = fields.unsigned();
        if (Long.compareUnsigned(kind, Capture.Kind.values().length) >= 0) {
            return false;
        }
        Capture.Part part = new Capture.Part(
                Capture.Kind.values()[(int) kind],
                fields.unsigned(),
                fields.unsigned(),
                RecordedDevice.kept(fields.bytes(), copies));
        switch (part.kind()) {
            case IMAGE -> images.put(id, part.bytes());
            case LAUNCH -> launches.put(id, definitions.thread(part.first()).latestLaunch);
            default -> parts.computeIfAbsent(id, _ -> new ArrayList<>()).add(part);
        }
        if (part.kind() == Capture.Kind.WHOLE || part.kind() == Capture.Kind.RESULT_WHOLE) {
            finish(launches.getOrDefault(id, Events.NONE), List.copyOf(parts.getOrDefault(id, List.of())));
        }
        return true;
    }

    private void finish(int launch, List<Capture.Part> all) {
        MemorySegment image = all.getFirst().kind() == Capture.Kind.KERNEL
                ? images.get(all.getFirst().first())
                : null;
        if (launch == Events.NONE || image == null) {
            throw new Fields.DamagedRecord();
        }
        builder.addCapture(launch, new Capture(image, all));
        builder.notice(NOTICE);
    }
}
