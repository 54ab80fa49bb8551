package org.offscope.trace.log;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Tokenizes blocks on the cores that the parser leaves free, and on the parser's own while it would have to wait. */
public final class TokenizerPool implements AutoCloseable {
    /** One parser cannot keep up with more. */
    private static final int MAX_THREADS = 8;

    private static final long PATIENCE_MILLIS = 100;

    private final Map<Thread, BlockTokenizer> tokenizers = new ConcurrentHashMap<>();
    private final BlockingQueue<Runnable> waiting = new LinkedBlockingQueue<>();
    private final ExecutorService threads;
    private Runnable whileHelping = () -> {};
    private volatile boolean closed;

    public TokenizerPool() {
        int count = Math.clamp(Runtime.getRuntime().availableProcessors() - 1, 1, MAX_THREADS);
        threads = new ThreadPoolExecutor(
                count,
                count,
                0,
                TimeUnit.SECONDS,
                waiting,
                Thread.ofPlatform().name("log-tokenizer-", 1).daemon().factory());
    }

    Future<TokenBatch> submit(LogBytes log, long from, long to, long limit) {
        FutureTask<TokenBatch> task = new FutureTask<>(() -> tokenize(log, from, to, limit));
        threads.execute(task);
        return task;
    }

    private TokenBatch tokenize(LogBytes log, long from, long to, long limit) throws IOException {
        if (closed) {
            throw new InterruptedIOException("reading was cancelled");
        }
        return tokenizers
                .computeIfAbsent(Thread.currentThread(), _ -> new BlockTokenizer(() -> closed))
                .tokenize(log, from, to, limit);
    }

    private boolean reportWhileHelping() {
        whileHelping.run();
        return false;
    }

    private void help(Future<TokenBatch> block, Runnable meanwhile) {
        whileHelping = meanwhile;
        tokenizers.computeIfAbsent(Thread.currentThread(), _ -> new BlockTokenizer(this::reportWhileHelping));
        for (Runnable task; !block.isDone() && (task = waiting.poll()) != null; ) {
            task.run();
        }
    }

    /** Waits for a block. One with a huge line takes long, so {@code meanwhile} gets its chance to cancel. */
    TokenBatch await(Future<TokenBatch> block, Runnable meanwhile) throws IOException {
        help(block, meanwhile);
        while (true) {
            try {
                return block.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException _) {
                meanwhile.run();
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("reading was interrupted");
            } catch (ExecutionException failure) {
                switch (failure.getCause()) {
                    case IOException cause -> throw cause;
                    case Error cause -> throw cause;
                    case RuntimeException cause -> throw cause;
                    case null, default -> throw new IllegalStateException(failure);
                }
            }
        }
    }

    /** Does not interrupt the threads, since that would close the files they are reading. */
    @Override
    public void close() {
        closed = true;
        threads.shutdown();
    }
}
