package org.offscope.trace.log.dialect;

import static org.offscope.trace.log.token.Cursor.NOT_FOUND;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.Keywords;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LinePrefixes;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;

/**
 * The {@code WHO device N info: }, {@code WHO --> } and {@code WHO error: } that start libomptarget's lines. A prefix
 * and its body are two writes, so a line may have any number of prefixes, with other output before or after them.
 */
final class LlvmPrefixes {
    private static final String[] WHO = {
        "omptarget",
        "Libomptarget",
        "\"PluginInterface\"",
        "PluginInterface",
        "AMDGPU",
        "CUDA",
        "LEVEL_ZERO",
        "LEVEL0",
        "OPENCL"
    };
    private static final Keywords STARTS = new Keywords(
            "omptarget ",
            "Libomptarget ",
            "\"PluginInterface\" ",
            "PluginInterface ",
            "AMDGPU ",
            "CUDA ",
            "Target ",
            "TARGET ");

    private final Cursor text;
    private int count;
    private int device = Line.NO_DEVICE;
    private int label = LinePrefixes.NO_LABEL;
    private boolean info;
    private boolean debug;
    private LlvmFailureLines.@Nullable Severity severity;

    private LlvmPrefixes(Cursor text) {
        this.text = text;
    }

    /** Null if the line has no such prefix. */
    static @Nullable Line read(Cursor line, int lineStart) {
        for (int start = line.position(); start != NOT_FOUND; start = STARTS.find(line, start + 1)) {
            LlvmPrefixes prefixes = new LlvmPrefixes(line.slice(start, line.end()));
            while (prefixes.readOne()) {
                prefixes.count++;
            }
            Cursor lead = line.slice(lineStart, start);
            if (prefixes.count > 0 && !prefixes.isQuotedByOtherRuntime(lead)) {
                Line result = prefixes.body(lead);
                result = prefixes.label == LinePrefixes.NO_LABEL ? result : result.withLabel(prefixes.label);
                return lead.atEnd() ? result : result.withLead(lead.text());
            }
        }
        return null;
    }

    /** Programs and other runtimes pass on a driver's {@code CUDA error: } in the middle of their own sentences. */
    private boolean isQuotedByOtherRuntime(Cursor lead) {
        return severity == LlvmFailureLines.Severity.DRIVER && count == 1 && lead.contains("libgomp: ");
    }

    private boolean readOne() {
        Cursor prefix = text.copy();
        boolean driver = prefix.at("CUDA ");
        boolean known = skipWho(prefix);
        if (!known) {
            // Each plugin names itself, and there are more of them than any list holds.
            prefix.skipWord();
            // But a word that ends in a known name is other output that ran into a prefix.
            if (!prefix.at(" device ") || STARTS.in(text.slice(text.position(), prefix.position() + 1))) {
                return false;
            }
        }
        if (prefix.skip(" device ")) {
            long number = prefix.decimal();
            if (prefix.expect(" info:").failed()) {
                return false;
            }
            device = Line.deviceNumber(number);
            info = true;
        } else if (known && prefix.skip(" -->")) {
            debug = true;
        } else if (!known || !readSeverity(prefix, driver)) {
            return false;
        }
        prefix.skip(" ");
        text.moveTo(prefix.position());
        // MPI launchers tag each piece that they read, so a tag may stand between a prefix and its body.
        if (text.peek() == '[') {
            int inner = text.skipPrefixes();
            label = inner == LinePrefixes.NO_LABEL ? label : inner;
        }
        return true;
    }

    private static boolean skipWho(Cursor prefix) {
        for (String who : WHO) {
            if (prefix.skip(who)) {
                return true;
            }
        }
        Cursor plugin = prefix.copy();
        if (plugin.skip("Target ") || plugin.skip("TARGET ")) {
            plugin.skipWord();
            if (plugin.skip(" RTL")) {
                prefix.moveTo(plugin.position());
                return true;
            }
        }
        return false;
    }

    private boolean readSeverity(Cursor prefix, boolean driver) {
        LlvmFailureLines.Severity found;
        if (prefix.skip(" error:")) {
            found = driver ? LlvmFailureLines.Severity.DRIVER : LlvmFailureLines.Severity.ERROR;
        } else if (prefix.skip(" message:")) {
            found = LlvmFailureLines.Severity.MESSAGE;
        } else if (prefix.skip(" warning:")) {
            found = LlvmFailureLines.Severity.WARNING;
        } else if (prefix.skip(" fatal error ")) {
            prefix.decimal();
            if (prefix.expect(":").failed()) {
                return false;
            }
            found = LlvmFailureLines.Severity.FATAL;
        } else {
            return false;
        }
        severity = found;
        return true;
    }

    private Line body(Cursor lead) {
        if (severity == null || info || debug) {
            Token token = LlvmInfoLines.read(text.copy());
            if (debug && (token == null || token == Plain.NOT_UNDERSTOOD)) {
                Line line = LlvmDebugLines.read(text.copy());
                return new Line(line.token(), line.device(), Line.NO_THREAD, count, null);
            }
            if (token != null) {
                return new Line(token, device, Line.NO_THREAD, count, null);
            }
        }
        if (severity != null) {
            return new Line(LlvmFailureLines.read(severity, text, lead), device, Line.NO_THREAD, count, null);
        }
        // Standard output was flushed between the prefix and its body.
        Line other = LineTokenizer.withoutPrefix(text.copy().skipBlanks(), text.position());
        Token token = other.token() == Plain.OUTPUT ? Plain.NOT_UNDERSTOOD : other.token();
        return new Line(token, device, Line.NO_THREAD, count, other.irregularity());
    }
}
