package org.offscope.trace.log.parser;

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
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Failure;
import org.offscope.trace.Lane;
import org.offscope.trace.MapType;
import org.offscope.trace.log.token.FailureRole;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LineRole;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;

/** Turns the tokens of one process into events, in order. */
public final class ProcessParser {
    private final EventWriter writer;
    private final int rank;
    private final RecentEvents recent;
    private final Launches launches;
    private final Transfers transfers;
    private final FailureChains failures;
    private final Map<Long, Integer> lanes = new HashMap<>();
    private final List<Integer> items = new ArrayList<>();

    // Lines that name no device or thread belong to the one named last.
    private int device = Lane.UNKNOWN;
    private int thread = Lane.UNKNOWN;
    private int lane = NONE;

    private int region = NONE;
    private boolean regionAwaitsHeader;
    private boolean listsItemsTwice;
    private int table = NONE;
    private boolean showsRegions;
    private boolean showsTables;
    private boolean isUpdate;
    private Failure.@Nullable Reporter logger;

    /** The items that ask for a copy, less those whose variable is on the device for good. */
    private long copiesDue;

    private long earlierCopiesDue;

    public ProcessParser(EventWriter writer, Kernels kernels, int rank, LaunchLines launchLines) {
        this.writer = writer;
        this.rank = rank;
        recent = writer.recent();
        launches = new Launches(writer, kernels, launchLines);
        transfers = new Transfers(writer);
        failures = new FailureChains(writer, kernels);
    }

    /** Adds again the event of an equal, recent line if that is all there is to do, and says whether it did. */
    public boolean repeat(Line line) {
        int earlier = recent.of(line);
        if (earlier == NONE) {
            return false;
        }
        int parent = region;
        if (line.token() instanceof Token.Mapping mapping) {
            parent = prepare(mapping);
        } else if (line.token() instanceof Token.Item item) {
            prepare(item);
        } else {
            launches.kernelHasRun();
            parent = NONE;
        }
        return writer.builder().repeat(earlier, lane(line), parent, writer.position()) != NONE;
    }

    public void accept(Line line) {
        switch (line.token()) {
            case Token.Mapping mapping -> {
                int parent = prepare(mapping);
                recent.remember(line, transfers.mapping(mapping, lane(line), parent));
            }
            case Token.Call call -> {
                launches.kernelHasRun();
                recent.remember(line, writer.call(call, lane(line), NONE));
            }
            case Token.Item item -> item(line, item);
            case Token.Copy copy -> {
                if (copy.kind() == EventKind.COPY_FROM_DEVICE) {
                    launches.regionUnmaps();
                }
                transfers.copy(copy, lane(line), region);
            }
            case Token.Region header -> region(header, lane(line));
            case Token.Launch launch -> {
                failures.programWentOn();
                launches.launched(launch, lane(line));
            }
            case Token.Table head -> table(head, line);
            case Plain plain -> plain(plain, line);
            case Token.Details details -> launches.details(details, lane(line));
            case Token.Memory memory -> transfers.memory(memory.mapping(), lane(line), region);
            case Token.TransferStart start -> transfers.start(start.place());
            case Token.FailurePlace place -> failures.place(place);
            case Token.TransferItem item -> transfers.item(item, lane(line));
            case Token.TransferEnd end -> {
                loggedBy(Failure.Reporter.CRAY);
                tellLaunchesAndCopies();
                transfers.end(end, lane(line));
            }
            case Token.Assertion assertion -> {
                launches.kernelHasRun();
                writer.assertion(lane(line), NONE, assertion);
            }
            case Token.Note note -> writer.note(lane(line), NONE, note);
            case Token.FailureLine failure -> failure(failure, line);
            default -> {}
        }
    }

    private void plain(Plain plain, Line line) {
        switch (plain) {
            case OUTPUT, CHATTER, PROFILE -> {}
            case TRIMMED -> writer.builder().markTorn(LogNotes.TRIMMED_NOTICE);
            case VERBOSE_CHATTER -> {
                tellLaunchesAndCopies();
                if (line.device() != Line.NO_DEVICE) {
                    lane(line);
                }
            }
            case NOT_UNDERSTOOD -> writer.add(EventKind.NOT_UNDERSTOOD, lane(line), NONE);
            case FALLBACK -> fallback(lane(line), NONE);
            case REGION_NOT_OFFLOADED -> {
                if (region != NONE && writer.builder().get(Column.DETAIL, region) == Construct.TARGET.ordinal()) {
                    launches.regionFailed();
                    fallback(lane(line), region);
                }
            }
        }
    }

    private void loggedBy(Failure.Reporter runtime) {
        if (logger != runtime) {
            logger = runtime;
            writer.builder().fact(new Fact.Logger(runtime));
        }
    }

    /** A failure's line was broken, and {@code whole} is what it says with its rest. */
    public void mend(Failure piece, Failure whole) {
        failures.mend(piece, whole);
    }

    private void tellLaunchesAndCopies() {
        writer.tell(Aspect.LAUNCHES);
        writer.tell(Aspect.COPIES);
    }

    private void fallback(int lane, int parent) {
        writer.tell(Aspect.FALLBACKS);
        writer.tell(Aspect.LAUNCHES);
        writer.add(EventKind.FALLBACK, lane, parent);
    }

    private void region(Token.Region header, int lane) {
        launches.kernelHasRun();
        failures.programWentOn();
        // A debug build announces a region twice: first without its location, then with it.
        if (!regionAwaitsHeader || header.lineRole() != LineRole.INFO) {
            region = writer.add(EventKind.REGION, lane, NONE);
        }
        regionAwaitsHeader = header.lineRole() == LineRole.DEBUG;
        writer.put(Column.DETAIL, region, header.construct().ordinal());
        writer.place(region, header.place());
        if (header.construct() == Construct.TARGET) {
            launches.regionEntered(region, lane, header);
        }
        items.clear();
        loggedBy(Failure.Reporter.LLVM);
        earlierCopiesDue = copiesDue;
        isUpdate = header.construct() == Construct.UPDATE;
        showsRegions = true;
        writer.tell(Aspect.LAUNCHES);
        if (regionAwaitsHeader) {
            listsItemsTwice = true;
            writer.tell(Aspect.COPIES);
            writer.tell(Aspect.FALLBACKS);
        }
    }

    private void prepare(Token.Item item) {
        regionAwaitsHeader = false;
        copiesDue += (item.bits() & (MapType.TO | MapType.FROM)) != 0 && item.bytes() != 0 ? 1 : 0;
    }

    private void item(Line line, Token.Item item) {
        prepare(item);
        if (item.index() != ABSENT || listsItemsTwice) {
            debugItem(item, lane(line));
        } else {
            recent.remember(line, describe(writer.add(EventKind.MAP_ITEM, lane(line), region), item));
        }
    }

    /** A debug build lists a region's items as info lines if asked to, and then again with their index and bits. */
    private void debugItem(Token.Item item, int lane) {
        boolean repeats = item.index() != ABSENT && item.index() < items.size();
        int event = repeats ? items.get((int) item.index()) : writer.add(EventKind.MAP_ITEM, lane, region);
        if (item.index() == ABSENT) {
            items.add(event);
        }
        describe(event, item);
    }

    private int describe(int event, Token.Item item) {
        writer.name(event, item.name());
        writer.memory(event, item.host(), ABSENT, item.bytes());
        writer.put(Column.DETAIL, event, item.bits());
        return event;
    }

    /** Returns the parent for the mapping's event. */
    private int prepare(Token.Mapping mapping) {
        if (mapping.references() == Events.INFINITE_REFERENCES
                && mapping.kind() == EventKind.MAPPING_FOUND
                && !isUpdate
                && copiesDue > earlierCopiesDue) {
            copiesDue--;
        }
        if (launches.awaitsRun() && (mapping.kind() == EventKind.RELEASE || mapping.change() == -1)) {
            launches.regionUnmaps();
        }
        return mapping.kind() == EventKind.TABLE_ROW ? table : region;
    }

    private void table(Token.Table head, Line line) {
        launches.kernelHasRun();
        writer.tell(Aspect.MAPPINGS);
        showsTables = true;
        if (!head.empty()) {
            table = writer.add(EventKind.TABLE, lane(line), NONE);
            writer.place(table, head.place());
            return;
        }
        // Every idle device prints an empty table too, which must not give it a lane.
        Integer used = lanes.get(laneKey(line.device() == Line.NO_DEVICE ? device : line.device()));
        if (used != null) {
            writer.add(EventKind.TABLE, used, NONE);
        }
    }

    private void failure(Token.FailureLine failure, Line line) {
        if (failure.role() == FailureRole.NOT_LAUNCHED) {
            launches.regionFailed();
            copiesDue = earlierCopiesDue;
        } else if (failure.role() == FailureRole.FATAL) {
            launches.kernelHasRun();
        }
        failures.add(failure, line.prefixes() > 0, lane(line), region);
    }

    /** No more lines are in sight, though some may come later. */
    public void settle() {
        launches.settle();
        // Where the mask is wide and no map clause asks for a copy, the lack of copy lines means that there were none.
        if (showsRegions && showsTables && copiesDue == 0) {
            writer.tell(Aspect.COPIES);
        }
    }

    public int lane(Line line) {
        boolean same = (line.device() == device || line.device() == Line.NO_DEVICE) && line.thread() == Line.NO_THREAD;
        return same && lane != NONE ? lane : changeLane(line);
    }

    private int changeLane(Line line) {
        device = line.device() == Line.NO_DEVICE ? device : line.device();
        thread = line.thread() == Line.NO_THREAD ? thread : line.thread();
        lane = lanes.computeIfAbsent(laneKey(device), _ -> writer.builder().lane(new Lane(rank, device, thread)));
        return lane;
    }

    private long laneKey(int deviceNumber) {
        return (long) thread << Integer.SIZE | Integer.toUnsignedLong(deviceNumber);
    }
}
