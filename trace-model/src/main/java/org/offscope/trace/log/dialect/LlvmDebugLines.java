package org.offscope.trace.log.dialect;

import static org.offscope.trace.Events.ABSENT;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.log.token.CachedName;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.Keywords;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LineRole;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;
import org.offscope.trace.log.token.Token.Shape;

/** The bodies of {@code LIBOMPTARGET_DEBUG} lines, of LLVM and of Intel's runtime. Most are free text. */
final class LlvmDebugLines {
    private static final Keywords NOTES =
            new Keywords("Incompatible: ", "No RTL found for image", "Unable to load library", "Offload is disabled");

    private LlvmDebugLines() {}

    static Line read(Cursor body) {
        Line line = known(body.copy());
        if (line != null) {
            return line;
        }
        return Line.of(NOTES.at(body) ? FailureReports.note(body) : Plain.VERBOSE_CHATTER);
    }

    /** A body that a thread parted from its prefix; null unless it is whole and counts towards a total. */
    static @Nullable Line readBare(Cursor body) {
        Line line = known(body);
        return line == null || line.token() instanceof Plain || line.token() instanceof Token.Details ? null : line;
    }

    private static @Nullable Line known(Cursor body) {
        if (body.skip("Entering target region ")) {
            return region(Construct.TARGET, body);
        } else if (body.skip("Entering data begin region ")) {
            return region(Construct.DATA_BEGIN, body);
        } else if (body.skip("Entering data end region ")) {
            return region(Construct.DATA_END, body);
        } else if (body.skip("Entering data update ")) {
            return region(Construct.UPDATE, body);
        }
        Token token = token(body);
        return token == null ? null : Line.of(token);
    }

    private static @Nullable Token token(Cursor body) {
        if (body.at("Entry ") && body.contains(": Base=")) {
            return item(body.expect("Entry "));
        } else if (body.at("Moving ") && body.contains(" bytes (")) {
            return copy(body.expect("Moving "));
        } else if (body.skip("Launching target execution ")) {
            Token launch = new Token.Launch(LineRole.DEBUG, body.word(), null, Shape.UNKNOWN);
            return body.expect(" with pointer").orNotUnderstood(launch);
        } else if (body.skip("Launch kernel with ")) {
            long blocks = body.count();
            long threads = body.expect(" blocks and ").count();
            return body.expect(" threads").orNotUnderstood(details(blocks, threads));
        } else if (body.skip("Group sizes = {") || body.skip("Team sizes = {")) {
            return body.orNotUnderstood(details(ABSENT, body.product()));
        } else if (body.skip("Group counts = {") || body.skip("Number of teams = {")) {
            return body.orNotUnderstood(details(body.product(), ABSENT));
        } else if (body.skip("Creating new map entry: ")) {
            return oldMapping(body);
        } else if (body.skip("Deleting tgt data ")) {
            long device = body.address();
            long bytes = body.expect(" of size ").count();
            Token.Mapping release = Token.Mapping.uncounted(EventKind.RELEASE, null, ABSENT, device, bytes);
            return body.orNotUnderstood(new Token.Memory(release));
        }
        return body.at("Not offloading to device ") ? Plain.REGION_NOT_OFFLOADED : null;
    }

    private static Token details(long blocks, long threads) {
        return new Token.Details(Shape.grid(blocks, threads), false);
    }

    private static Line region(Construct construct, Cursor body) {
        if (!body.contains("entry point 0x") && !body.contains(" mappings")) {
            return Line.of(Plain.NOT_UNDERSTOOD);
        }
        long device = body.skipPast("for device ") || body.skipPast("device Id ") ? body.decimal() : Line.NO_DEVICE;
        return Line.on(device, body.orNotUnderstood(new Token.Region(LineRole.DEBUG, construct, null)));
    }

    private static Token item(Cursor body) {
        long index = body.count();
        long host = body.expectPast(", Begin=").address();
        long bytes = body.expect(", Size=").decimal();
        long bits = body.expect(", Type=").address();
        CachedName name = body.skip(", Name=") ? LlvmInfoLines.variable(body) : null;
        return body.orNotUnderstood(new Token.Item(index, name, bytes, bits, host));
    }

    private static Token copy(Cursor body) {
        long bytes = body.count();
        boolean toDevice = body.expect(" bytes (").at("hst:");
        long source = body.expectPast(":").address();
        long target = body.expect(") -> (").expectPast(":").address();
        Token copy = toDevice
                ? Token.Copy.of(LineRole.DEBUG, EventKind.COPY_TO_DEVICE, null, source, target, bytes)
                : Token.Copy.of(LineRole.DEBUG, EventKind.COPY_FROM_DEVICE, null, target, source, bytes);
        return body.expect(")").orNotUnderstood(copy);
    }

    /** LLVM 11 and 12 give the end of the host range in place of a size. */
    private static Token oldMapping(Cursor body) {
        long host = body.expectPast("HstBegin=").address();
        long end = body.expect(", HstEnd=").address();
        long device = body.expect(", TgtBegin=").address();
        return body.orNotUnderstood(
                new Token.Memory(Token.Mapping.uncounted(EventKind.ALLOCATE, null, host, device, end - host)));
    }
}
