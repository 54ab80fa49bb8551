package org.offscope.trace.recording;

import static org.offscope.trace.recording.RecordingProtocol.LAYER_GCC_PLUGIN;
import static org.offscope.trace.recording.RecordingProtocol.LAYER_SILENT;
import static org.offscope.trace.recording.RecordingProtocol.PROCESS_ATTACHED_LATE;
import static org.offscope.trace.recording.RecordingProtocol.PROCESS_VIRTUAL_DEVICE;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.trace.Aspect;
import org.offscope.trace.Lane;
import org.offscope.trace.Run;
import org.offscope.trace.TraceBuilder;

/** Reads what a recording says about its processes as wholes. */
final class RecordedRuns {
    private final TraceBuilder builder;
    private final Definitions definitions;
    private final String fileName;
    private final Map<Long, Integer> runByPid = new HashMap<>();
    private int rank;

    RecordedRuns(TraceBuilder builder, Definitions definitions, String fileName, int rankIfUnknown) {
        this.builder = builder;
        this.definitions = definitions;
        this.fileName = fileName;
        this.rank = rankIfUnknown;
    }

    /** The rank of the command that was recorded. */
    int rank() {
        return rank;
    }

    void command(Fields fields) {
        rank = run(describeRun(fields)).rank();
    }

    void process(Fields fields, RecordedOutput output) {
        long id = fields.unsigned();
        RecordedProcess parent = definitions.find(fields.unsigned(), RecordedProcess.class);
        long flags = fields.unsigned();
        int number = describeRun(fields);
        RecordedProcess process =
                new RecordedProcess(number, run(number), (flags & PROCESS_ATTACHED_LATE) != 0, parent);
        definitions.put(id, process);
        if (parent != null) {

            update(number, run(parent.run).debugKindAsked(), OptionalInt.empty());
        }
        builder.tell(Aspect.LAUNCHES);
        builder.tell(Aspect.FALLBACKS);
        if ((flags & RecordingProtocol.PROCESS_CONTENTS) != 0) {
            builder.tell(Aspect.CONTENTS);
        }
        if ((flags & PROCESS_VIRTUAL_DEVICE) != 0) {
            process.virtualDevice = new RecordedDevice(builder, output);
            builder.markSimulated(DeviceRecord.SIMULATED);
        } else {
            builder.tell(Aspect.TIMES);
        }
        if (process.attachedLate) {
            builder.notice(fileName + ": recording began while the program was running, so earlier launches and"
                    + " mappings are missing and launches are counted from then.");
        }
    }

    /** A script that replaces itself with the program keeps its pid, and stays one run under the user's command. */
    private int describeRun(Fields fields) {
        long pid = fields.unsigned();
        int recordedRank = (int) fields.signed();
        String directory = fields.string();
        List<String> command = List.of(fields.string().split("\0", -1));
        int ownRank = recordedRank > Lane.UNKNOWN ? recordedRank : rank;
        return runByPid.computeIfAbsent(
                pid, _ -> builder.addRun(new Run(command, directory, pid, ownRank, null, OptionalInt.empty())));
    }

    void layer(Fields fields) {
        RecordedProcess process = definitions.get(fields.unsigned(), RecordedProcess.class);
        long layer = fields.unsigned();
        process.usesGcc |= layer == LAYER_GCC_PLUGIN;
        if (layer == LAYER_SILENT) {
            builder.notice(fileName + ": " + RecordingReader.SILENT_LAYER);
            return;
        }
        builder.tell(Aspect.COPIES);
        if (layer != LAYER_GCC_PLUGIN && layer != RecordingProtocol.LAYER_HIP) {
            builder.tell(Aspect.MAPPINGS);
        }
    }

    void debugKindAsked(Fields fields) {
        int number = definitions.get(fields.unsigned(), RecordedProcess.class).run;
        update(number, new DebugKind((int) fields.unsigned()), run(number).exitStatus());
    }

    void exit(Fields fields) {
        Integer number = runByPid.get(fields.unsigned());
        int status = (int) fields.unsigned();
        if (number != null) {
            update(number, run(number).debugKindAsked(), OptionalInt.of(status));
        }
    }

    private Run run(int number) {
        return builder.trace().runs().get(number);
    }

    private void update(int number, @Nullable DebugKind asked, OptionalInt status) {
        Run old = run(number);
        builder.updateRun(number, new Run(old.command(), old.directory(), old.pid(), old.rank(), asked, status));
    }
}
