package org.offscope.trace.log.dialect;

import static org.offscope.trace.Events.ABSENT;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.MapType;
import org.offscope.trace.log.token.CachedLocation;
import org.offscope.trace.log.token.CachedName;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.Keywords;
import org.offscope.trace.log.token.LineRole;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;

/** The bodies of {@code LIBOMPTARGET_INFO} lines, LLVM 12 to 22. */
final class LlvmInfoLines {
    private static final Keywords NOTES = new Keywords(
            "Device supports up to ",
            "Device heap size is ",
            "The primary context is ",
            "Return HstPtrBegin ",
            "Record Replay Initialized",
            "Could not read extra information for kernel ",
            "Using `");

    private static final Keywords TRIMMABLE = new Keywords(
            "Mapping exists",
            "Creating new map entry",
            "Removing map entry",
            "Entering OpenMP",
            "Exiting OpenMP",
            "Updating OpenMP");

    private LlvmInfoLines() {}

    /** Null if the text does not start as any body does. */
    static @Nullable Token read(Cursor body) {
        int start = body.position();
        Token token = readWhole(body);
        return token == Plain.NOT_UNDERSTOOD ? trimmed(body.slice(start, body.end())) : token;
    }

    /** People put dots for what they find dull. A copy still counts, with whatever is left of it. */
    private static Token trimmed(Cursor body) {
        if (!body.contains("...") && !body.text().contains("…")) {
            return Plain.NOT_UNDERSTOOD;
        } else if (!body.skip("Copying data from ")) {
            return TRIMMABLE.at(body) ? Plain.TRIMMED : Plain.NOT_UNDERSTOOD;
        }
        EventKind kind = body.at("host to device") ? EventKind.COPY_TO_DEVICE : EventKind.COPY_FROM_DEVICE;
        Cursor size = body.copy();
        long bytes = size.expectPast("Size=").count();
        CachedName name = body.skipPast(" Name=") && !body.contains("...") ? variable(body) : null;
        return Token.Copy.of(
                LineRole.TRIMMED, kind, name, ABSENT, ABSENT, size.expect(",").failed() ? ABSENT : bytes);
    }

    private static @Nullable Token readWhole(Cursor body) {
        if (body.skip("Mapping exists")) {
            return mappingFound(body);
        } else if (body.at("0x")) {
            return tableRow(body);
        } else if (body.skip("Copying data from ")) {
            return copy(body);
        } else if (body.skip("Creating new map entry with ")) {
            return mapping(EventKind.ALLOCATE, body);
        } else if (body.skip("Removing map entry with ")) {
            return mapping(EventKind.RELEASE, body);
        } else if (body.skip("Launching kernel ")) {
            return launch(body);
        } else if (body.skip("Entering OpenMP kernel")) {
            return region(Construct.TARGET, body);
        } else if (body.skip("Entering OpenMP data region")) {
            return region(Construct.DATA_BEGIN, body);
        } else if (body.skip("Exiting OpenMP data region")) {
            return region(Construct.DATA_END, body);
        } else if (body.skip("Updating OpenMP data") || body.skip("Updating data within the OpenMP data region")) {
            return region(Construct.UPDATE, body);
        } else if (body.skip("OpenMP Host-Device pointer mappings ")) {
            return table(body);
        } else if (body.at("Host Ptr ") && body.contains("Target Ptr")) {
            return Plain.CHATTER;
        } else if (body.skip("#Args:")) {
            return amdDetails(body);
        }
        return isNote(body) ? FailureReports.note(body) : item(body);
    }

    private static boolean isNote(Cursor body) {
        return NOTES.at(body)
                || (body.at("variable ") && body.endsWith(" does not have a valid device counterpart"))
                || (body.at("Allocated ") && body.endsWith(" for replay."));
    }

    private static Token region(Construct construct, Cursor body) {
        Cursor place = body.expectPast(" at ").beforeLast(" with ");
        body.count();
        return body.expect(" argument")
                .orNotUnderstood(new Token.Region(LineRole.INFO, construct, CachedLocation.read(place)));
    }

    private static @Nullable Token item(Cursor body) {
        long bits = itemType(body);
        if (bits == ABSENT) {
            return null;
        }
        CachedName name = variable(body.beforeLast(")["));
        // A negative size is printed as it is, and is the cause of some failures.
        long bytes = body.decimal();
        body.expect("]").skipBlanks();
        long implicit = body.skip("(implicit)") ? MapType.IMPLICIT : 0;
        Token item = new Token.Item(ABSENT, name, bytes, bits | implicit, ABSENT);
        return body.atEnd() ? body.orNotUnderstood(item) : Plain.NOT_UNDERSTOOD;
    }

    private static long itemType(Cursor body) {
        if (body.skip("to(")) {
            return MapType.TO;
        } else if (body.skip("from(")) {
            return MapType.FROM;
        } else if (body.skip("tofrom(")) {
            return MapType.TO | MapType.FROM;
        } else if (body.skip("alloc(")) {
            return 0;
        } else if (body.skip("firstprivate(")) {
            return MapType.LITERAL;
        } else if (body.skip("private(")) {
            return MapType.PRIVATE;
        } else if (body.skip("use_address(")) {
            return MapType.RETURN_ADDRESS;
        } else if (body.skip("attach(")) {
            return MapType.ATTACH;
        }
        return body.skip("attach:always(") ? MapType.ATTACH | MapType.ALWAYS : ABSENT;
    }

    /** Without {@code -g} every variable is called {@code unknown}, which is no name. */
    static @Nullable CachedName variable(Cursor text) {
        String name = text.text();
        return name.isEmpty() || name.equals("unknown") || isFortranFile(name) ? null : new CachedName(name);
    }

    /** Flang's names are in an order that the runtime misreads, so it prints the file where the variable should be. */
    private static boolean isFortranFile(String name) {
        return name.startsWith("/") || name.endsWith(".f90") || name.endsWith(".F90");
    }

    private static Token mappingFound(Cursor body) {
        body.skip(" (implicit)");
        return mapping(EventKind.MAPPING_FOUND, body.expect(" with "));
    }

    private static Token mapping(EventKind kind, Cursor body) {
        if (body.skip("HstPtrBase=")) {
            body.expectPast(", ");
        }
        long host = body.expect("HstPtrBegin=").address();
        long device = body.expectPast("TgtPtrBegin=").address();
        long bytes = body.expect(", Size=").decimal();
        long references = ABSENT;
        long change = ABSENT;
        if (body.skip(", DynRefCount=") || body.skip(", RefCount=")) {
            references = references(body);
            change = change(body);
            if (body.skip(", HoldRefCount=")) {
                references = sum(references, references(body));
                change += change(body);
            }
        }
        boolean named = body.skip(", Name=");
        if (!named && (kind != EventKind.MAPPING_FOUND || references == ABSENT)) {
            return Plain.NOT_UNDERSTOOD;
        }
        CachedName name = named ? variable(body) : null;
        long detail = kind == EventKind.MAPPING_FOUND ? change : ABSENT;
        return body.orNotUnderstood(new Token.Mapping(kind, name, host, device, bytes, references, detail, null));
    }

    private static long references(Cursor body) {
        return body.skipBlanks().skip("INF") ? Events.INFINITE_REFERENCES : body.count();
    }

    private static long sum(long dynamic, long hold) {
        boolean infinite = dynamic == Events.INFINITE_REFERENCES || hold == Events.INFINITE_REFERENCES;
        return infinite ? Events.INFINITE_REFERENCES : dynamic + hold;
    }

    private static long change(Cursor body) {
        if (!body.skip(" (")) {
            return 0;
        }
        Cursor action = body.before(")");
        if (action.at("incremented")) {
            return 1;
        }
        return action.contains("decrement") || action.at("reset") ? -1 : 0;
    }

    private static Token copy(Cursor body) {
        boolean toDevice = body.skip("host to device, HstPtr=");
        if (!toDevice && !body.skip("device to host, TgtPtr=")) {
            return Plain.NOT_UNDERSTOOD;
        }
        long source = body.address();
        long target = body.expect(toDevice ? ", TgtPtr=" : ", HstPtr=").address();
        long bytes = body.expect(", Size=").count();
        // Only the comma shows that the size was not cut short.
        body.expect(",");
        CachedName name = body.skip(" Name=") ? variable(body) : null;
        return body.orNotUnderstood(
                toDevice
                        ? Token.Copy.of(LineRole.INFO, EventKind.COPY_TO_DEVICE, name, source, target, bytes)
                        : Token.Copy.of(LineRole.INFO, EventKind.COPY_FROM_DEVICE, name, target, source, bytes));
    }

    private static Token table(Cursor body) {
        if (body.skip("table empty")) {
            return new Token.Table(null, true);
        }
        CachedLocation place =
                CachedLocation.read(body.expect("after block at ").beforeLast(":"));
        return body.orNotUnderstood(new Token.Table(place, false));
    }

    private static Token tableRow(Cursor body) {
        long host = body.address();
        long device = body.expect(" 0x").address();
        long bytes = body.count();
        long references = ABSENT;
        // LLVM 12 prints no count, 13 one and later releases two. No expression starts with a digit.
        while (!body.failed() && (body.skipBlanks().atDigit() || body.at("INF "))) {
            references = references == ABSENT ? references(body) : sum(references, references(body));
        }
        CachedName name = variable(body.beforeLast(" at "));
        if (!body.contains(":")) {
            return Plain.NOT_UNDERSTOOD;
        }
        CachedLocation place = CachedLocation.read(body.copy());
        return body.orNotUnderstood(
                new Token.Mapping(EventKind.TABLE_ROW, name, host, device, bytes, references, ABSENT, place));
    }

    private static Token launch(Cursor body) {
        String symbol = body.word();
        long blocks = extent(body.expect(" with "));
        long threads = extent(body.expect(" blocks and "));
        long mode = modeFlags(body.expect(" threads in ").before(" mode").text());
        Token.Shape shape = new Token.Shape(blocks, threads, ABSENT, ABSENT, mode, ABSENT, null);
        return body.orNotUnderstood(
                new Token.Launch(LineRole.INFO, symbol.equals("(null)") ? null : symbol, null, shape));
    }

    private static long extent(Cursor body) {
        if (!body.skip("[")) {
            return body.count();
        }
        long product = body.product();
        body.expect("]");
        return product;
    }

    private static long modeFlags(String mode) {
        return switch (mode) {
            case "BARE" -> 0;
            case "Generic" -> 1;
            case "SPMD" -> 2;
            case "Generic-SPMD", "SPMD-Generic" -> 3;
            case "SPMD-No-Loop" -> 6;
            case "SPMD-Big-Jump-Loop" -> 7;
            case "XTeam-Reductions" -> 8;
            default -> ABSENT;
        };
    }

    private static Token amdDetails(Cursor body) {
        long blocks = body.expectPast("Teams x Thrds:").count();
        long threads = body.expect("x").count();
        long localBytes = body.expectPast("LDS Usage:").count();
        long sgprs = body.expectPast("#SGPRs/VGPRs:").count();
        long vgprs = body.expect("/").count();
        long sgprSpills = body.expectPast("Spills:").count();
        long vgprSpills = body.expect("/").count();
        Fact.Resources resources = new Fact.Resources(localBytes, sgprs, vgprs, sgprSpills, vgprSpills);
        Token.Shape shape = new Token.Shape(blocks, threads, ABSENT, ABSENT, ABSENT, ABSENT, resources);
        return body.expect(" ").orNotUnderstood(new Token.Details(shape, false));
    }
}
