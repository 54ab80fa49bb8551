package org.offscope.live.virtual;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Trace;
import org.offscope.trace.source.SourceFile;
import org.offscope.trace.source.SourceFinder;
import org.offscope.virtual.Program;
import org.offscope.virtual.check.Issue;
import org.offscope.virtual.inspect.StackFrame;
import org.offscope.virtual.source.SourceLine;

/**
 * Races in AMD code that a correct program can seem to have, and that only its source tells from real ones. The runtime's variables
 * lie unnamed among the user's in LDS, and its inlined code has the line of a directive or of its loop. On gfx90a an atomic write is a plain store.
 */
final class Lookalikes {
    static final String NO_SOURCE =
            "A possible race is not reported: in AMD code, only the source tells it from an atomic write or from the runtime's own work, and the source was not found.";

    enum Verdict {
        REAL,
        LOOKALIKE,
        UNKNOWN
    }

    private Lookalikes() {}

    static Verdict judge(Issue issue, Program program, Trace trace) {
        Issue.Access other = issue.other();
        if (other == null
                || !Set.of(Issue.Kind.RACE, Issue.Kind.SAME_VALUE, Issue.Kind.BROKEN_LOCK)
                        .contains(issue.kind())) {
            return Verdict.REAL;
        }
        List<Issue.Access> both = List.of(issue.access(), other);
        boolean mayBeRuntimes = program.hidesSharedVariables()
                && StackFrame.isBlocks(issue.address())
                && !StackFrame.isPrivate(issue.address());
        boolean mayBeAtomic =
                program.hidesAtomicWrites() && both.stream().noneMatch(each -> each.action() == Issue.Action.READ);
        if (!(mayBeRuntimes || mayBeAtomic) || program.debugKind().isEmpty()) {
            return Verdict.REAL;
        }
        if (mayBeRuntimes && issue.kind() == Issue.Kind.SAME_VALUE) {
            return Verdict.LOOKALIKE;
        }
        boolean allAtomic = mayBeAtomic;
        for (Issue.Access each : both) {
            SourceLine line = each.place().source();
            SourceFile file = line == null ? null : read(line, trace);
            if (line == null || file == null) {
                return Verdict.UNKNOWN;
            } else if (mayBeRuntimes && file.isOpenMps(line.line())) {
                return Verdict.LOOKALIKE;
            }
            allAtomic &= each.action() != Issue.Action.WRITE
                    || IntStream.rangeClosed(line.line() - 1, line.line())
                            .anyMatch(at -> file.directiveAt(at).equals("atomic"));
        }
        return allAtomic ? Verdict.LOOKALIKE : Verdict.REAL;
    }

    private static @Nullable SourceFile read(SourceLine line, Trace trace) {
        Optional<Path> path = SourceFinder.find(line.file(), SourceFinder.foldersOf(trace, List.of()));
        try {
            return path.isEmpty() ? null : SourceFile.read(path.get());
        } catch (IOException _) {
            return null;
        }
    }
}
