package org.offscope.trace.log.parser;

import static org.offscope.trace.Events.NONE;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Failure;
import org.offscope.trace.Failure.Kind;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.log.token.FailureRole;
import org.offscope.trace.log.token.Token;

/** Joins the lines of one process's failure into one error event, with a note under it for each further line. */
public final class FailureChains {
    private final EventWriter writer;
    private final Kernels kernels;
    private int error = NONE;

    /** What the lines of {@link #error} have said so far. */
    private @Nullable Failure failure;

    /** The kind of the line that serves as the failure's sentence. */
    private Kind kindOfCause = Kind.OTHER;

    /** Failures that have not had their fatal line; several if processes without labels share the log. */
    private int unfinished;

    private int bestWeight;
    private boolean expectsFatalLine;
    private String file = "";
    private boolean wentOn;
    private boolean runtimeHasSpoken;
    private @Nullable Failure suspect;

    /** An error that the virtual device has recorded, and that the runtime will report in its own words. */
    private int deviceError = NONE;

    public FailureChains(EventWriter writer, Kernels kernels) {
        this.writer = writer;
        this.kernels = kernels;
    }

    /** The process entered a region or launched a kernel, so it has survived whatever came before. */
    public void programWentOn() {
        wentOn = true;
        runtimeHasSpoken = true;
        suspect = null;
        if (!expectsFatalLine) {
            unfinished = 0;
        }
    }

    public void deviceFailed(int event) {
        deviceError = event;
    }

    public void add(Token.FailureLine line, boolean fromLibomptarget, int lane, int region) {
        FailureRole role = line.role();
        if (role == FailureRole.DRIVER) {
            role = runtimeHasSpoken && wentOn ? FailureRole.CAUSE : FailureRole.SUSPECT;
        }
        Kind kind = line.failure().kind();
        // No device causes these two, so they belong to another program of the same recording.
        if (kind == Kind.MAPPING_EXTENSION || kind == Kind.NOT_PRESENT) {
            deviceError = NONE;
        }
        if (deviceError != NONE) {
            writer.note(lane, deviceError, line.note());
        } else if (role == FailureRole.DETAIL) {
            describe(line.failure(), 0);
        } else if (role == FailureRole.SUSPECT) {
            suspect = suspect == null && unfinished == 0 ? line.failure() : suspect;
            writer.note(lane, unfinished > 0 ? error : NONE, line.note());
            if (unfinished > 0) {
                describe(line.failure(), 0);
            }
        } else {
            if (startsFailure(role)) {
                start(lane, region);
            } else {
                writer.note(lane, error, line.note());
            }
            describe(line.failure(), weight(role));
            expectsFatalLine |= fromLibomptarget;
            wentOn = false;
            unfinished -= role == FailureRole.FATAL ? 1 : 0;
        }
    }

    /** Programs print such lines too, so they count only right after a failure of NVIDIA's. */
    void place(Token.FailurePlace line) {
        if (failure != null && failure.runtime() == Failure.Reporter.NVIDIA && failure.place() == null && !wentOn) {
            file = line.file().isEmpty() ? file : line.file();
            if (line.line() > 0 && !file.isEmpty()) {
                describe(failure.at(new SourceLocation(file, line.line(), 0)), 0);
            }
        }
    }

    void mend(Failure piece, Failure whole) {
        if (failure != null && deviceError == NONE) {
            if (failure.report().equals(piece.report())) {
                kindOfCause = whole.kind();
                failure = whole.merge(whole.kind(), failure);
            }
            describe(whole, 0);
        }
    }

    private boolean startsFailure(FailureRole role) {
        return switch (role) {
            case AFTERMATH -> error == NONE;
            case CAUSE -> unfinished == 0 || wentOn;
            case HEADLINE -> unfinished == 0 || wentOn || bestWeight == weight(FailureRole.HEADLINE);
            default -> unfinished == 0;
        };
    }

    private void start(int lane, int region) {
        error = writer.add(EventKind.ERROR, lane, region);
        if (region != NONE) {
            writer.put(Column.LOCATION, error, writer.builder().get(Column.LOCATION, region));
        }
        unfinished++;
        expectsFatalLine = false;
        failure = null;
        bestWeight = 0;
        if (suspect != null) {
            describe(suspect, weight(FailureRole.SUSPECT));
        }
        suspect = null;
    }

    private void describe(Failure line, int weight) {
        if (error == NONE) {
            return;
        }
        Failure before = failure != null ? failure : line;
        boolean better = weight > bestWeight;
        bestWeight = Math.max(weight, bestWeight);
        kindOfCause = better ? line.kind() : kindOfCause;
        // A device that has faulted fails every later call, so the cause's own words come first.
        Kind surest = Collections.min(List.of(before.kind(), line.kind()));
        boolean isVague = kindOfCause == Kind.FAULT && surest.isFault();
        Kind kind = kindOfCause.compareTo(Kind.MAPPING_FAILED) < 0 && !isVague ? kindOfCause : surest;
        failure = better ? line.merge(kind, before) : before.merge(kind, line);
        writer.builder().describe(error, failure);
        if (line.kernelSymbol() != null) {
            writer.link(Column.KERNEL, error, kernels.named(line.kernelSymbol(), null));
        }
    }

    /** How well a line serves as the failure's one sentence. */
    private static int weight(FailureRole role) {
        return switch (role) {
            case HEADLINE -> 6;
            case CAUSE, DRIVER -> 5;
            case SUSPECT -> 4;
            case CONSEQUENCE, NOT_LAUNCHED -> 3;
            case FATAL -> 2;
            case HINT, AFTERMATH, DETAIL -> 1;
        };
    }
}
