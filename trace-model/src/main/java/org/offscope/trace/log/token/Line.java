package org.offscope.trace.log.token;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One line, tokenized. Equal lines of a log share one, which lets the parser repeat its event cheaply. */
public final class Line {
    /** Of a longer line only this much of its start, and its tail, is read. */
    public static final int KEPT_BYTES = 1 << 18;

    public static final int NO_DEVICE = -1;
    public static final int NO_THREAD = -1;
    public static final int NO_KEY = 0;
    public static final Line OUTPUT = of(Token.Plain.OUTPUT);

    private static final AtomicInteger LAST_KEY = new AtomicInteger();

    private final Token token;
    private final int device;
    private final int thread;
    private final int prefixes;
    private final @Nullable Irregularity irregularity;
    private final int key;

    /**
     * What is odd about a line.
     *
     * @param label a wrapper's label that colour codes hid, or {@link LinePrefixes#NO_LABEL}
     * @param lead output that had no line end yet when the runtime wrote on the same line
     * @param blanks the length of a runaway indent, or 0
     */
    public record Irregularity(int label, String lead, long blanks) {
        static final Irregularity NONE = new Irregularity(LinePrefixes.NO_LABEL, "", 0);
    }

    public Line(Token token, int device, int thread, int prefixes, @Nullable Irregularity irregularity) {
        this(token, device, thread, prefixes, irregularity, NO_KEY);
    }

    public Line(Token token, int device, int thread, int prefixes, @Nullable Irregularity irregularity, int key) {
        this.token = token;
        this.device = device;
        this.thread = thread;
        this.prefixes = prefixes;
        this.irregularity = irregularity;
        this.key = key;
    }

    public static Line of(Token token) {
        return on(NO_DEVICE, token);
    }

    public static Line on(long device, Token token) {
        return new Line(token, deviceNumber(device), NO_THREAD, 0, null);
    }

    /** Runtimes print -1 for "the default device". */
    public static int deviceNumber(long printed) {
        return printed >= 0 && printed <= Short.MAX_VALUE ? (int) printed : NO_DEVICE;
    }

    public Token token() {
        return token;
    }

    /** The device that the line names, or {@link #NO_DEVICE}. */
    public int device() {
        return device;
    }

    public int thread() {
        return thread;
    }

    /** How many of LLVM's {@code WHO ...:} prefixes it has: more than one if threads tore it. */
    public int prefixes() {
        return prefixes;
    }

    /** Null for nearly every line. */
    @Nullable
    public Irregularity irregularity() {
        return irregularity;
    }

    /** This line, to stand for all that are equal to it. An odd one needs the parser's full care each time. */
    public Line shared() {
        return irregularity != null
                ? this
                : new Line(token, device, thread, prefixes, null, LAST_KEY.incrementAndGet());
    }

    /** What tells a {@link #shared} line from all others, or {@link #NO_KEY}. */
    public int key() {
        return key;
    }

    public Line withLabel(int label) {
        Irregularity old = irregularity == null ? Irregularity.NONE : irregularity;
        return with(new Irregularity(label, old.lead, old.blanks));
    }

    public Line withLead(String lead) {
        Irregularity old = irregularity == null ? Irregularity.NONE : irregularity;
        return with(new Irregularity(old.label, lead, old.blanks));
    }

    public Line withBlanks(long blanks) {
        Irregularity old = irregularity == null ? Irregularity.NONE : irregularity;
        return with(new Irregularity(old.label, old.lead, blanks));
    }

    private Line with(Irregularity changed) {
        return new Line(token, device, thread, prefixes, changed);
    }
}
