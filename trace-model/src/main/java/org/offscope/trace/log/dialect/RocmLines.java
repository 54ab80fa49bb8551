package org.offscope.trace.log.dialect;

import static org.offscope.trace.Events.ABSENT;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.EventKind;
import org.offscope.trace.Fact;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LineRole;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;

/** {@code LIBOMPTARGET_KERNEL_TRACE} of ROCm, AOMP and LLVM's older AMDGPU plugin. */
final class RocmLines {
    private static final long NANOS_PER_MICRO = 1_000;

    private RocmLines() {}

    static @Nullable Line read(Cursor line) {
        if (line.skip("DEVID:") && line.contains("SGN:")) {
            return launch(line);
        }
        return line.skip("Call ") && line.skipBlanks().skip("__tgt_rtl_") ? pluginCall(line) : null;
    }

    /** Releases add fields anywhere, so each is looked up by its key. */
    private static Line launch(Cursor line) {
        long device = line.decimal();
        long mode = modeFlags(line.expectPast("SGN:").decimal(), line.contains(" rpc:"));
        long blocks = line.expectPast("teamsXthrds:(").count();
        long threads = line.expect("X").count();
        long requestedBlocks = ABSENT;
        long requestedThreads = ABSENT;
        if (line.skipPast("reqd:(")) {
            requestedBlocks = Math.max(0, line.decimal());
            requestedThreads = Math.max(0, line.expect("X").decimal());
        }
        Fact.Resources resources = resources(line);
        String symbol = line.expectPast(" n:").word();
        Token.Shape shape =
                new Token.Shape(blocks, threads, requestedBlocks, requestedThreads, mode, ABSENT, resources);
        return Line.on(device, line.orNotUnderstood(new Token.Launch(LineRole.KERNEL_TRACE, symbol, null, shape)));
    }

    /** 0 was SPMD long before the line had an {@code rpc} field, and 4 and 5 were ROCm's first numbers for 6 and 7. */
    private static long modeFlags(long printed, boolean isRecent) {
        return switch ((int) Math.min(printed, Integer.MAX_VALUE)) {
            case 0 -> isRecent ? 0 : 2;
            case 1, 2, 3, 6, 7, 8 -> printed;
            case 4, 5 -> printed + 2;
            default -> ABSENT;
        };
    }

    private static Fact.@Nullable Resources resources(Cursor line) {
        List<Long> values = new ArrayList<>();
        for (String key :
                List.of("lds_usage:", "sgpr_count:", "vgpr_count:", "sgpr_spill_count:", "vgpr_spill_count:")) {
            Cursor field = line.copy();
            values.add(field.expectPast(key).count());
            if (field.failed()) {
                return null;
            }
        }
        return new Fact.Resources(values.get(0), values.get(1), values.get(2), values.get(3), values.get(4));
    }

    private static Line pluginCall(Cursor line) {
        String called = line.before(":").text();
        String function = called.replace("_async", "");
        long callNanos = line.count() * NANOS_PER_MICRO;
        // A call that only queues work does not last as long as the work.
        long nanos = called.endsWith("_async") || called.equals("launch_kernel") ? ABSENT : callNanos;
        long result = line.expect("us").skipBlanks().at("0x") ? line.address() : 0;
        if (!line.skipPast("(")) {
            return Line.of(line.orNotUnderstood(Plain.VERBOSE_CHATTER));
        }
        long device = line.copy().decimal();
        line.skipPast(",");
        Token token = switch (function) {
            case "data_submit" -> copy(EventKind.COPY_TO_DEVICE, line, nanos);
            case "data_retrieve" -> copy(EventKind.COPY_FROM_DEVICE, line, nanos);
            case "data_alloc" -> allocation(line, result);
            case "data_delete" -> memory(EventKind.RELEASE, ABSENT, line.address(), ABSENT);
            case "launch_kernel", "launch_kernel_sync", "run_target_team_region", "run_target_region" ->
                launched(nanos);
            default -> Plain.VERBOSE_CHATTER;
        };
        return Line.on(device, line.expectPast(")").orNotUnderstood(token));
    }

    private static Token launched(long nanos) {
        Token.Shape shape = new Token.Shape(ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, nanos, null);
        return new Token.Launch(LineRole.PLUGIN_CALL, null, null, shape);
    }

    private static Token copy(EventKind kind, Cursor arguments, long nanos) {
        long target = arguments.address();
        long source = arguments.expect(",").address();
        long bytes = arguments.expect(",").count();
        boolean toDevice = kind == EventKind.COPY_TO_DEVICE;
        long host = toDevice ? source : target;
        return new Token.Copy(LineRole.PLUGIN_CALL, kind, null, host, toDevice ? target : source, bytes, nanos, null);
    }

    private static Token allocation(Cursor arguments, long device) {
        long bytes = arguments.count();
        long host = arguments.expect(",").address();
        return memory(EventKind.ALLOCATE, host == 0 ? ABSENT : host, device, bytes);
    }

    private static Token memory(EventKind kind, long host, long device, long bytes) {
        return new Token.Memory(Token.Mapping.uncounted(kind, null, host, device, bytes));
    }
}
