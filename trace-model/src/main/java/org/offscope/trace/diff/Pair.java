package org.offscope.trace.diff;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Units;

/** The same thing in A and in B. One side is null if only the other has it. */
public record Pair(@Nullable Item a, @Nullable Item b) {
    /** What became of it. */
    public enum Status {
        ADDED,
        REMOVED,
        CHANGED,
        /** Only its line differs. */
        MOVED,
        SAME;

        /** The name in JSON and for people. */
        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One property on both sides; {@code key} is its name in JSON. */
    public record Property(String key, Value a, Value b) {
        public boolean differs() {
            return !a.equals(b);
        }

        /** By how much a number changed, such as {@code +1,024}; empty for words. */
        public String delta() {
            long delta = b.number().orElse(0) - a.number().orElse(0);
            return delta == 0 ? "" : (delta > 0 ? "+" : "") + Units.count(delta);
        }
    }

    /** How the two sides relate. */
    public Status status() {
        if (a == null || b == null) {
            return a == null ? Status.ADDED : Status.REMOVED;
        } else if (!a.keysChangedIn(b).isEmpty()) {
            return Status.CHANGED;
        }
        return a.line() == b.line() || a.line() == 0 || b.line() == 0 ? Status.SAME : Status.MOVED;
    }

    /** Whether more than its line differs. */
    public boolean differs() {
        return status() != Status.SAME && status() != Status.MOVED;
    }

    /** The side that it is named after: B, unless it was removed. */
    public Item latest() {
        return Objects.requireNonNull(b != null ? b : a);
    }

    /** Its name, with the old one if that was another. */
    public String label() {
        return a == null || b == null || a.label().equals(b.label())
                ? latest().label()
                : b.label() + " (was " + a.label() + ")";
    }

    /** The properties that both sides tell. */
    public List<Property> properties() {
        List<Property> both = new ArrayList<>();
        if (a != null && b != null) {
            a.values().forEach((key, value) -> {
                Value other = b.values().get(key);
                if (other != null) {
                    both.add(new Property(key, value, other));
                }
            });
        }
        return both;
    }
}
