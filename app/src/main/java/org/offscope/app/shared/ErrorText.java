package org.offscope.app.shared;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Turns whatever went wrong into the one sentence that the user sees. */
public final class ErrorText {
    private ErrorText() {}

    /** The file, the cause and the next step, as far as the failure tells them. */
    public static String sentence(Throwable failure) {
        System.getLogger(ErrorText.class.getName()).log(System.Logger.Level.DEBUG, "Failed", failure);
        return switch (failure) {
            case UncheckedIOException e when e.getCause() != null -> sentence(e.getCause());
            case NoSuchFileException e -> e.getFile() + ": no such file or folder; check the path.";
            case AccessDeniedException e -> e.getFile() + ": permission denied; check the file's and folder's modes.";
            case FileSystemException e when e.getReason() != null -> e.getFile() + ": " + e.getReason() + ".";
            case IOException e
            when e.getCause() instanceof OutOfMemoryError ->
                "a file is too large for the address space that 'ulimit -v' allows; raise that limit.";
            case OutOfMemoryError _ -> "out of memory; allow more with OFFSCOPE_JAVA_OPTIONS=-Xmx16g.";
            case RuntimeException _, Error _ -> "internal error, please report it: " + failure + origin(failure);
            default -> failure.getMessage() != null ? failure.getMessage() : failure.toString();
        };
    }

    private static String origin(Throwable failure) {
        StackTraceElement[] frames = failure.getStackTrace();
        return frames.length == 0 ? "" : " in " + frames[0];
    }
}
