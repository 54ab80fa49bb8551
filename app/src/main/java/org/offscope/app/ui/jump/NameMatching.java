package org.offscope.app.ui.jump;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.offscope.app.ui.workspace.Destination;

/** Ranks destinations for what was typed. Every word must occur; a title counts for more than a detail. */
final class NameMatching {
    private static final int MOST = 50;

    private enum Fit {
        WHOLE_TITLE,
        START_OF_TITLE,
        IN_TITLE,
        PARTLY_IN_TITLE,
        ANYWHERE,
        NONE
    }

    private NameMatching() {}

    /** The best matches. Equals keep their order, so the open files' own things come before commands. */
    static List<Destination> best(List<Destination> all, String typed) {
        String query = typed.strip().toLowerCase(Locale.ROOT);
        List<String> words = List.of(query.split("\\s+"));
        Map<Fit, List<Destination>> byFit = all.stream()
                .collect(Collectors.groupingBy(place -> fit(place, query, words), TreeMap::new, Collectors.toList()));
        byFit.remove(Fit.NONE);
        return byFit.values().stream().flatMap(List::stream).limit(MOST).toList();
    }

    private static Fit fit(Destination place, String query, List<String> words) {
        String title = place.title().toLowerCase(Locale.ROOT);
        if (title.startsWith(query)) {
            return title.equals(query) ? Fit.WHOLE_TITLE : Fit.START_OF_TITLE;
        } else if (words.stream().allMatch(title::contains)) {
            return Fit.IN_TITLE;
        }
        String everything = (place.kind() + " " + title + " " + place.detail()).toLowerCase(Locale.ROOT);
        if (!words.stream().allMatch(everything::contains)) {
            return Fit.NONE;
        }
        return words.stream().anyMatch(title::contains) ? Fit.PARTLY_IN_TITLE : Fit.ANYWHERE;
    }
}
