package org.offscope.trace.recording;

import static org.offscope.trace.recording.RecordingFormat.SITE_GCC;
import static org.offscope.trace.recording.RecordingFormat.SITE_HIDDEN_ARGUMENT;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.recording.Fields.DamagedRecord;
import org.offscope.trace.recording.OpenLaunch.Convention;

/** What stays the same each time one construct of a program is entered, as ids of the trace. */
final class Site {
    // ";file;function;line;column;;" for a construct and ";expression;file;line;column;;" for a map item.
    private static final Pattern IDENT = Pattern.compile(";([^;]*);([^;]*);(\\d{1,9});(\\d{1,9});.*", Pattern.DOTALL);

    private static final Pattern OWNER = Pattern.compile("(\\w+)(?:\\.|->)\\w+(?:\\[.*)?$");
    private static final int MEMBER_OF_SHIFT = 48;

    final Construct construct;
    final Convention convention;
    final int kernel;
    final int location;
    final long[] types;
    final int[] names;

    /** Reads a site record from after its id. */
    Site(Fields fields, Definitions definitions, TraceBuilder builder) {
        construct = construct(fields.unsigned());
        long kernelId = fields.unsigned();
        long flags = fields.unsigned();
        convention = convention(flags);
        SourceLocation place = location(fields.string());
        TracedKernel defined =
                kernelId == 0 ? new TracedKernel(null, null) : definitions.get(kernelId, TracedKernel.class);
        place = place == null ? defined.location() : place;
        location = place == null ? Events.NONE : builder.location(place);
        kernel = construct == Construct.TARGET ? builder.kernel(new TracedKernel(defined.name(), place)) : Events.NONE;

        types = new long[fields.count()];
        names = new int[types.length];
        for (int i = 0; i < types.length; i++) {
            long type = fields.unsigned();
            types[i] = convention == Convention.TABLE ? GccMapKinds.translate(type, construct) : type;
            String expression = expression(fields.string());
            names[i] = expression == null ? Events.NONE : builder.string(expression);
            if (expression != null && convention != Convention.TABLE) {
                nameStruct(type, expression, builder);
            }
        }
    }

    /** Clang gives no name to the item that spans a struct's mapped members, so it takes the start of theirs. */
    private void nameStruct(long memberType, String member, TraceBuilder builder) {
        int struct = (int) (memberType >>> MEMBER_OF_SHIFT) - 1;
        if (struct >= 0 && struct < names.length && names[struct] == Events.NONE) {
            Matcher owner = OWNER.matcher(member);
            if (owner.lookingAt()) {
                names[struct] = builder.string(owner.group(1));
            }
        }
    }

    private static Construct construct(long code) {
        return switch ((int) code) {
            case 0 -> Construct.TARGET;
            case 1 -> Construct.DATA_BEGIN;
            case 2 -> Construct.DATA_END;
            case 3 -> Construct.UPDATE;
            default -> throw new DamagedRecord();
        };
    }

    private static Convention convention(long flags) {
        if ((flags & SITE_GCC) != 0) {
            return Convention.TABLE;
        }
        return (flags & SITE_HIDDEN_ARGUMENT) != 0 ? Convention.HIDDEN_FIRST : Convention.DIRECT;
    }

    static @Nullable SourceLocation location(String ident) {
        Matcher parts = IDENT.matcher(ident);
        if (!parts.matches() || Integer.parseInt(parts.group(3)) == 0) {
            return null;
        }
        return new SourceLocation(parts.group(1), Integer.parseInt(parts.group(3)), Integer.parseInt(parts.group(4)));
    }

    private static @Nullable String expression(String ident) {
        Matcher parts = IDENT.matcher(ident);
        if (!parts.matches() || parts.group(1).isEmpty()) {
            return null;
        }
        boolean placeholder = parts.group(1).equals("unknown") && parts.group(2).equals("unknown");
        return placeholder ? null : parts.group(1);
    }
}
