package org.offscope.app.ui.inspector;

import java.util.ArrayList;
import java.util.List;

/** A titled group of facts. {@code source} says where they were read, and may be empty. */
record InspectorSection(String title, String source, List<Fact> facts) {
    /** {@code meaning} may be empty. */
    record Fact(String name, String value, String meaning) {}

    static final class Builder {
        private final List<Fact> facts = new ArrayList<>();

        /** Leaves out a fact whose value is not known. */
        Builder add(String name, String value, String meaning) {
            if (!value.isEmpty()) {
                facts.add(new Fact(name, value, meaning));
            }
            return this;
        }

        Builder add(String name, String value) {
            return add(name, value, "");
        }

        InspectorSection build(String title, String source) {
            return new InspectorSection(title, source, List.copyOf(facts));
        }
    }
}
