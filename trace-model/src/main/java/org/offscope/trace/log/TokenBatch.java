package org.offscope.trace.log;

import java.util.Arrays;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LinePrefixes;

/** The tokenized lines that start in one block of a log. */
final class TokenBatch {
    private static final int FIRST_CAPACITY = 256;

    private final long start;
    private Line[] lines;
    private int[] offsets;

    /** Reaches only as far as there are labels, which most logs lack. */
    private int[] labels = {};

    private int size;

    TokenBatch(long start, int expectedLines) {
        this.start = start;
        int capacity = expectedLines + FIRST_CAPACITY;
        lines = new Line[capacity];
        offsets = new int[capacity];
    }

    void add(Line line, int offsetInBlock, int label) {
        if (size == lines.length) {
            lines = Arrays.copyOf(lines, size * 2);
            offsets = Arrays.copyOf(offsets, size * 2);
        }
        lines[size] = line;
        offsets[size] = offsetInBlock;
        if (label != LinePrefixes.NO_LABEL) {
            setLabel(label);
        }
        size++;
    }

    private void setLabel(int label) {
        int known = labels.length;
        if (size >= known) {
            labels = Arrays.copyOf(labels, lines.length);
            Arrays.fill(labels, known, labels.length, LinePrefixes.NO_LABEL);
        }
        labels[size] = label;
    }

    int size() {
        return size;
    }

    Line line(int index) {
        return lines[index];
    }

    /** Where in the log the line starts, wrappers included. */
    long offset(int index) {
        return start + offsets[index];
    }

    int label(int index) {
        return index < labels.length ? labels[index] : LinePrefixes.NO_LABEL;
    }
}
