package org.offscope.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import org.offscope.app.shared.UserText;

/** A command's standard streams. Results go to {@code out}, which is buffered; progress and errors to {@code err}. */
public record Streams(InputStream in, PrintStream out, PrintStream err) {
    /** This process's own streams. */
    public static Streams ofProcess() {
        return new Streams(
                System.in,
                new PrintStream(
                        new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16), false, UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
    }

    /** Whether a child process would inherit these same streams. */
    public boolean areTheProcesses() {
        return in.equals(System.in);
    }

    /** Prints a sentence on {@code err} under the program's name. */
    public void complain(String sentence) {
        err.println("offscope: " + UserText.printable(sentence));
    }
}
