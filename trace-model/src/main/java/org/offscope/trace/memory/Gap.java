package org.offscope.trace.memory;

import java.util.ArrayList;
import java.util.List;
import org.offscope.trace.EventKind;

/** Something that a log leaves out, so that the mapping history is less than whole. */
public enum Gap {
    CREATIONS("when mappings were created and removed", 8),
    COUNTS("changes of reference counts", 2),
    COPIES("copies", 32),
    CLAUSES("map clauses", 1);

    private final String missing;
    private final int infoBit;

    Gap(String missing, int infoBit) {
        this.missing = missing;
        this.infoBit = infoBit;
    }

    /** What is not told, as the object of a sentence. */
    public String missing() {
        return missing;
    }

    /** The bit of {@code LIBOMPTARGET_INFO} that tells it. */
    public int infoBit() {
        return infoBit;
    }

    static List<Gap> in(SourceCoverage coverage) {
        List<Gap> gaps = new ArrayList<>();
        for (Gap gap : values()) {
            boolean reported = switch (gap) {
                case CREATIONS -> coverage.has(EventKind.ALLOCATE);
                case COUNTS -> coverage.has(EventKind.MAPPING_FOUND);
                case COPIES -> coverage.tellsCopies();
                case CLAUSES -> coverage.has(EventKind.MAP_ITEM);
            };
            if (!reported) {
                gaps.add(gap);
            }
        }
        return List.copyOf(gaps);
    }
}
