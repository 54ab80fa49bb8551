package org.offscope.trace.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.offscope.trace.Events.ABSENT;
import static org.offscope.trace.Events.NONE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Lane;
import org.offscope.trace.MapType;
import org.offscope.trace.log.parser.EventWriter;
import org.offscope.trace.log.parser.Kernels;
import org.offscope.trace.log.token.CachedLocation;
import org.offscope.trace.log.token.Cursor;

/**
 * Turns a profile's spans into events. A span is written when it ends, after the spans inside it, so those wait here
 * for their region. A profile has a span for every map item, copied or not, and therefore tells of no copies.
 */
final class ProfileParser {
    private static final String TOTAL = "Total ";
    private static final int MAX_WAITING = 1 << 12;
    private static final int MAX_PLACES = 1 << 16;

    private final EventWriter writer;
    private final Kernels kernels;
    private final int rank;
    private final Map<Long, Integer> lanes = new HashMap<>();
    private final Map<String, Site> sites = new HashMap<>();
    private final List<Span> waiting = new ArrayList<>();
    private int lane = NONE;
    private long threadOfLane;
    private long listedLaunches;
    private long totalLaunches;
    private boolean fromLibomptarget;

    /** One trace event of the file; {@code count} is only in the totals at its end. */
    record Span(String title, String detail, long thread, long startNanos, long nanos, long count, long position) {}

    private record Site(@Nullable CachedLocation place) {}

    ProfileParser(EventWriter writer, Kernels kernels, int rank) {
        this.writer = writer;
        this.kernels = kernels;
        this.rank = rank;
    }

    void accept(Span span) {
        String title = span.title();
        if (title.startsWith(TOTAL)) {
            total(title.substring(TOTAL.length()), span.count());
        } else if (span.startNanos() == ABSENT) {
            return;
        } else if (isKernel(title) || title.equals("HostToDev") || title.equals("DevToHost")) {
            waiting.add(span);
            if (waiting.size() == MAX_WAITING) {
                addWaiting(waiting.size(), NONE);
            }
        } else {
            Construct construct = construct(span);
            if (construct != null) {
                region(span, construct);
            }
        }
    }

    private void total(String title, long count) {
        totalLaunches += isKernel(title) ? Math.max(0, count) : 0;
        fromLibomptarget |= isKernel(title)
                || title.startsWith("__tgt_")
                || title.contains("initRuntime")
                || title.startsWith("Runtime: ");
    }

    private static boolean isKernel(String title) {
        return switch (title) {
            case "Kernel Target", "Initiate Kernel Launch", "runTargetTeamRegion", "runTargetRegion" -> true;
            default -> false;
        };
    }

    private @Nullable Construct construct(Span span) {
        return switch (span.title()) {
            case "Runtime: target exe", "targetKernel" -> Construct.TARGET;
            case "__tgt_target_data_begin_mapper" -> Construct.DATA_BEGIN;
            case "__tgt_target_data_end_mapper" -> Construct.DATA_END;
            case "__tgt_target_data_update_mapper" -> Construct.UPDATE;
            case "Runtime: Data Copy" -> dataConstruct(span);
            default -> null;
        };
    }

    /** LLVM 19 gives all three one name. The spans of its items tell which it is, if it has any that were long enough. */
    private Construct dataConstruct(Span span) {
        if (firstInside(span) == waiting.size()) {
            return Construct.DATA;
        }
        return waiting.getLast().title().equals("DevToHost") ? Construct.DATA_END : Construct.DATA_BEGIN;
    }

    private int firstInside(Span region) {
        int first = waiting.size();
        while (first > 0 && isInside(waiting.get(first - 1), region)) {
            first--;
        }
        return first;
    }

    private static boolean isInside(Span span, Span region) {
        return span.thread() == region.thread() && span.startNanos() >= region.startNanos();
    }

    private void region(Span span, Construct construct) {
        addWaiting(firstInside(span), NONE);
        // Positions must rise, and the spans inside come first in the file.
        writer.moveTo(waiting.isEmpty() ? span.position() : waiting.getFirst().position());
        Site site = site(span);
        int event = add(EventKind.REGION, span, NONE, site);
        writer.put(Column.DETAIL, event, construct.ordinal());
        if (construct == Construct.TARGET) {
            writer.link(Column.KERNEL, event, kernel(site));
        }
        addWaiting(waiting.size(), event);
    }

    private void addWaiting(int count, int region) {
        List<Span> spans = waiting.subList(0, count);
        for (Span span : spans) {
            writer.moveTo(span.position());
            Site site = site(span);
            if (isKernel(span.title())) {
                int event = add(EventKind.LAUNCH, span, region, site);
                writer.link(Column.KERNEL, event, kernel(site));
                writer.put(Column.REQUESTED_BLOCKS, event, number(span, "NumTeams="));
                listedLaunches++;
            } else {
                int event = add(EventKind.MAP_ITEM, span, region, site);
                writer.put(Column.DETAIL, event, span.title().equals("HostToDev") ? MapType.TO : MapType.FROM);
                writer.put(Column.BYTES, event, number(span, "Size="));
            }
        }
        spans.clear();
    }

    private int add(EventKind kind, Span span, int parent, Site site) {
        int event = writer.add(kind, lane(span.thread()), parent);
        writer.put(Column.START_NANOS, event, span.startNanos());
        writer.put(Column.DURATION_NANOS, event, span.nanos());
        writer.place(event, site.place());
        writer.tell(Aspect.TIMES);
        writer.tell(Aspect.LAUNCHES);
        fromLibomptarget = true;
        return event;
    }

    private int lane(long thread) {
        if (lane == NONE || thread != threadOfLane) {
            threadOfLane = thread;
            lane = lanes.computeIfAbsent(
                    thread, _ -> writer.builder().lane(new Lane(rank, Lane.UNKNOWN, lanes.size())));
        }
        return lane;
    }

    private int kernel(Site site) {
        return kernels.at(site.place());
    }

    /** A detail starts with {@code ;FILE;FUNCTION;LINE;COLUMN;;}. */
    private Site site(Span span) {
        String ident = span.detail().substring(0, Math.max(0, span.detail().indexOf(";;")));
        if (sites.size() > MAX_PLACES) {
            sites.clear();
        }
        return sites.computeIfAbsent(ident, _ -> new Site(place(ident)));
    }

    private static @Nullable CachedLocation place(String ident) {
        byte[] bytes = ident.getBytes(UTF_8);
        Cursor fields = new Cursor(bytes, 0, bytes.length);
        String file = fields.expect(";").before(";").text();
        long line = fields.expectPast(";").count();
        long column = fields.expect(";").count();
        return fields.failed() ? null : CachedLocation.of(file, line, column);
    }

    private static long number(Span span, String key) {
        String detail = span.detail();
        int index = detail.lastIndexOf(key);
        long value = ABSENT;
        for (int i = index + key.length(); index >= 0 && i < detail.length() && Cursor.isDigit(detail.charAt(i)); i++) {
            value = Math.max(0, value) * 10 + detail.charAt(i) - '0';
        }
        return value;
    }

    /** Returns whether any span was libomptarget's. */
    boolean finish(String name) {
        addWaiting(waiting.size(), NONE);
        if (!fromLibomptarget) {
            return false;
        }
        writer.tell(Aspect.LAUNCHES);
        if (totalLaunches > listedLaunches) {
            writer.builder().omitLaunches(totalLaunches - listedLaunches);
            writer.builder()
                    .notice(
                            name + " lists " + listedLaunches + " of its " + totalLaunches
                                    + " launches and leaves out the"
                                    + " short ones; set LIBOMPTARGET_PROFILE_GRANULARITY=0 (LLVM 19 and later) to keep them all.");
        }
        return true;
    }
}
