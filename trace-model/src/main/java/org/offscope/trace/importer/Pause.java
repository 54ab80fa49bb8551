package org.offscope.trace.importer;

import java.io.InterruptedIOException;

/** A sleep whose interruption ends the reading as any other failure of input would. */
public final class Pause {
    private Pause() {}

    public static void millis(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("reading was interrupted");
        }
    }
}
