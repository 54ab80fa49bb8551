package org.offscope.image.container;

import java.util.function.BiConsumer;
import org.offscope.image.MalformedImageException;
import org.offscope.image.io.Bytes;

/** A static library in the format of GNU ar and llvm-ar. */
final class Archive {
    private static final int HEADER_SIZE = 60;

    private Archive() {}

    /** Gives each member to {@code reader}. */
    static void read(Bytes bytes, ContainerPath place, ImageFinder finder, BiConsumer<Bytes, ContainerPath> reader)
            throws MalformedImageException {
        Bytes longNames = bytes.slice(0, 0, "the table of member names");
        long at = Kind.ARCHIVE.magic().length();
        while (at < bytes.size()) {
            Bytes rest = bytes.from(at);
            try {
                Bytes header = rest.slice(0, HEADER_SIZE, "a member's header");
                String name = header.slice(0, 16, "a member's name").text().strip();
                long size = number(header.slice(48, 10, "a member's size").text());
                Bytes member = rest.slice(HEADER_SIZE, size, "an archive member");
                if (name.equals("//")) {
                    longNames = member;
                } else if (!name.equals("/") && !name.equals("/SYM64/")) {
                    reader.accept(member, place.inside("member " + memberName(name, longNames)));
                }
                at += HEADER_SIZE + size + size % 2;
            } catch (MalformedImageException e) {
                // Without this member's size, the next one cannot be found.
                finder.report(rest, place, e);
                return;
            }
        }
    }

    /** A name ends in a slash. A slash and a number stand for a long name at that offset. */
    private static String memberName(String name, Bytes longNames) throws MalformedImageException {
        if (!name.startsWith("/")) {
            return name.endsWith("/") ? name.substring(0, name.length() - 1) : name;
        }
        Bytes rest = longNames.from(number(name.substring(1)));
        Bytes head = rest.slice(0, Math.min(rest.size(), 4096), "a member's name");
        return head.slice(0, head.find(0, "/\n"), "a member's name").text();
    }

    private static long number(String field) throws MalformedImageException {
        try {
            return Long.parseUnsignedLong(field.strip());
        } catch (NumberFormatException e) {
            throw new MalformedImageException("an archive member's header is damaged", e);
        }
    }
}
