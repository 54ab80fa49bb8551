package org.offscope.trace.findings;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.offscope.image.DeviceImage;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.rules.Rules;
import org.offscope.trace.findings.scan.Scan;

/**
 * Checks logs on a thread of its own while they are being read, so that the findings are ready soon after the last line.
 * It is not for recordings, whose events gain values long after they are published.
 */
public final class LogFollower implements AutoCloseable {
    /** Later lines may still add to the newest events, and a failure is read together with what follows it. */
    private static final int LAG = 1 << 14;

    private static final long PAUSE_MILLIS = 25;

    private final Trace trace;
    private final List<DeviceImage> images;
    private final Scan scan;
    private final CompletableFuture<Void> following;
    private final CountDownLatch read = new CountDownLatch(1);

    public LogFollower(Trace trace, List<DeviceImage> images) {
        this.trace = trace;
        this.images = images;
        scan = Rules.scan(trace, images, false);
        following = CompletableFuture.runAsync(
                this::follow, Thread.ofPlatform().daemon().name("check")::start);
    }

    private void follow() {
        // Reading keeps two cores busy. Between them this does only enough to be compiled by the time it is alone.
        boolean hasOwnCore = Runtime.getRuntime().availableProcessors() > 2;
        try {
            boolean goOn;
            do {
                goOn = scan.advance(LAG) && hasOwnCore;
            } while (!read.await(goOn ? 0 : PAUSE_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException _) {
            // The rest is left to finish().
        }
    }

    /** The findings, once the reading has ended. */
    public List<Finding> finish() {
        close();
        following.join();
        return trace.amendments() == 0 ? scan.finish(Progress.NONE) : Findings.of(trace, images, false, Progress.NONE);
    }

    @Override
    public void close() {
        read.countDown();
    }
}
