package org.offscope.trace.recording;

import static org.offscope.trace.recording.RecordingProtocol.CONSTRUCT_DATA_BEGIN;
import static org.offscope.trace.recording.RecordingProtocol.CONSTRUCT_DATA_END;
import static org.offscope.trace.recording.RecordingProtocol.CONSTRUCT_TARGET;
import static org.offscope.trace.recording.RecordingProtocol.CONSTRUCT_UPDATE;
import static org.offscope.trace.recording.RecordingProtocol.SITE_GCC;
import static org.offscope.trace.recording.RecordingProtocol.SITE_HIDDEN_FIRST;
import static org.offscope.trace.recording.RecordingProtocol.SITE_HIDDEN_LAST;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.recording.Fields.DamagedRecord;
import org.offscope.trace.recording.ItemNames.Ident;
import org.offscope.trace.recording.OpenLaunch.Convention;

/** What stays the same each time one construct of a program is entered, as ids of the trace. */
final class Site {
    private static final Pattern LOCATION = Pattern.compile(";([^;]*);[^;]*;(\\d{1,9});(\\d{1,9});.*", Pattern.DOTALL);

    /** What Flang writes for the file of a construct. */
    private static final String FLANG_FILE = "FIRModule";

    final Construct construct;
    final Convention convention;
    final boolean isNowait;
    final int kernel;
    final int location;
    final long[] types;
    final int[] names;

    /** The last time that it was entered. */
    @Nullable
    RecordedRegion latest;

    /** Reads a site record from after its id. {@code inLineTable} is where the host's code for it is. */
    Site(
            Fields fields,
            @Nullable SourceLocation inLineTable,
            Definitions definitions,
            ItemNames itemNames,
            TraceBuilder builder) {
        construct = construct(fields.unsigned());
        long kernelId = fields.unsigned();
        long flags = fields.unsigned();
        convention = convention(flags);
        isNowait = (flags & RecordingProtocol.SITE_NOWAIT) != 0;
        SourceLocation place = location(fields.string());
        TracedKernel defined =
                kernelId == 0 ? new TracedKernel(null, null) : definitions.get(kernelId, TracedKernel.class);
        types = new long[fields.count()];
        List<Ident> idents = new ArrayList<>();
        for (int i = 0; i < types.length; i++) {
            long type = fields.unsigned();
            types[i] = convention == Convention.TABLE ? GccMapKinds.translate(type, construct) : type;
            idents.add(Ident.parse(fields.string()));
        }
        names = itemNames.of(idents, types);
        if (inLineTable != null) {
            // Where Flang gives a line it is the directive's, and the line table's may be that of a neighbour.
            place = place == null ? inLineTable : new SourceLocation(inLineTable.file(), place.line(), place.column());
        } else if (place == null || place.file().equals(FLANG_FILE)) {
            place = defined.location() != null ? defined.location() : inFortranFile(idents, place, defined.name());
        }
        location = place == null ? Events.NONE : builder.location(place);
        kernel = construct == Construct.TARGET ? builder.kernel(new TracedKernel(defined.name(), place)) : Events.NONE;
    }

    /** Where the agent found no line table, the file is inferred to be the one that declares the mapped variables. */
    private static @Nullable SourceLocation inFortranFile(
            List<Ident> idents, @Nullable SourceLocation place, @Nullable KernelName kernel) {
        int line = place != null ? place.line() : kernel != null ? kernel.line() : 0;
        List<String> files = idents.stream()
                .flatMap(ident -> Stream.ofNullable(ident.fortranFile()))
                .filter(file -> !file.endsWith(".mod"))
                .distinct()
                .toList();
        return line > 0 && files.size() == 1 ? new SourceLocation(files.getFirst(), line, 0) : null;
    }

    private static Construct construct(long code) {
        return switch ((int) code) {
            case CONSTRUCT_TARGET -> Construct.TARGET;
            case CONSTRUCT_DATA_BEGIN -> Construct.DATA_BEGIN;
            case CONSTRUCT_DATA_END -> Construct.DATA_END;
            case CONSTRUCT_UPDATE -> Construct.UPDATE;
            default -> throw new DamagedRecord();
        };
    }

    private static Convention convention(long flags) {
        if ((flags & SITE_GCC) != 0) {
            return Convention.TABLE;
        } else if ((flags & SITE_HIDDEN_LAST) != 0) {
            return Convention.HIDDEN_LAST;
        }
        return (flags & SITE_HIDDEN_FIRST) != 0 ? Convention.HIDDEN_FIRST : Convention.DIRECT;
    }

    /** Reads {@code ;file;function;line;column;;}. */
    static @Nullable SourceLocation location(String ident) {
        Matcher parts = LOCATION.matcher(ident);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) == 0) {
            return null;
        }
        return new SourceLocation(parts.group(1), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
    }
}
