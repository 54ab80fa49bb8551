package org.offscope.live;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TracedKernel;

/**
 * Holds the program at launches of some kernels, with their data mapped.
 *
 * @param launch which launch of each matching kernel, from 1, or {@link #EVERY_LAUNCH}
 * @param condition an expression that must be true, or null
 */
public record Breakpoint(Place place, long launch, @Nullable String condition) {
    /** The launch number of a breakpoint that holds at all. */
    public static final long EVERY_LAUNCH = 0;

    /** Which kernels are meant. */
    public sealed interface Place {
        /** Reads {@code FILE:LINE} or a function's name. */
        static Place parse(String text) {
            Matcher line = Line.SPELLING.matcher(text);
            return line.matches() ? new Line(line.group(1), Integer.parseInt(line.group(2))) : new Function(text);
        }

        /** Whether the kernel is meant. */
        boolean matches(TracedKernel kernel);

        /** As {@link #parse} reads it. */
        String label();
    }

    /** The kernels of a function, given with or without its scope and parameters, or one kernel by its symbol. */
    public record Function(String name) implements Place {
        private static final Pattern TEMPLATE_ARGUMENTS = Pattern.compile("<[^<>]*>|\\[abi:\\w+]");
        private static final Pattern PARAMETERS = Pattern.compile("(?<!operator)\\([^()]*\\)| const(?=$|::)");

        @Override
        public boolean matches(TracedKernel kernel) {
            KernelName known = kernel.name();
            if (known == null) {
                return false;
            }
            if (name.equals(known.symbol()) || name.equals(known.function())) {
                return true;
            }
            String full = known.demangled();
            String bare = without(PARAMETERS, full);
            return Stream.of(full, bare, without(TEMPLATE_ARGUMENTS, full), without(TEMPLATE_ARGUMENTS, bare))
                    .anyMatch(this::isEndOf);
        }

        /** Users leave out scopes and return types, and the blanks after commas. */
        private boolean isEndOf(String spelling) {
            String theirs = spelling.replace(", ", ",");
            String ours = name.replace(", ", ",");
            return theirs.equals(ours) || theirs.endsWith("::" + ours) || theirs.endsWith(" " + ours);
        }

        private static String without(Pattern innermost, String signature) {
            String shorter = innermost.matcher(signature).replaceAll("");
            return shorter.length() == signature.length() ? signature : without(innermost, shorter);
        }

        @Override
        public String label() {
            return name;
        }
    }

    /** The kernel whose directive is on a line. Without {@code -g} a kernel has no file, and the line alone decides. */
    public record Line(String file, int line) implements Place {
        private static final Pattern SPELLING = Pattern.compile("(.+):(\\d{1,9})");

        @Override
        public boolean matches(TracedKernel kernel) {
            KernelName name = kernel.name();
            SourceLocation location = kernel.location();
            boolean onLine = (name != null && name.line() == line) || (location != null && location.line() == line);
            // Lists show a kernel as function:line, so that is accepted too.
            return line > 0
                    && onLine
                    && (location == null || isFile(location.file()) || new Function(file).matches(kernel));
        }

        /** The compiler and the user may each have spelled the path from a different folder. */
        private boolean isFile(String compiled) {
            String theirs = "/" + compiled.replaceAll("^(\\.{0,2}/)+", "");
            String ours = "/" + file.replaceAll("^(\\.{0,2}/)+", "");
            return theirs.endsWith(ours) || ours.endsWith(theirs);
        }

        @Override
        public String label() {
            return file + ":" + line;
        }
    }

    public Breakpoint {
        if (launch < 0) {
            throw new IllegalArgumentException("launches count from 1");
        }
    }

    /** One without a condition. */
    public Breakpoint(Place place, long launch) {
        this(place, launch, null);
    }

    /** At every launch of a place. */
    public static Breakpoint at(Place place) {
        return new Breakpoint(place, EVERY_LAUNCH);
    }

    /** As the {@code break} command spells it. */
    public String label() {
        return place.label()
                + (launch == EVERY_LAUNCH ? "" : " launch " + launch)
                + (condition == null ? "" : " if " + condition);
    }

    /** The first launch of a kernel, from number {@code first} on, at which this holds; else the largest long. */
    long nextStop(TracedKernel kernel, long first) {
        if (!place.matches(kernel)) {
            return Long.MAX_VALUE;
        }
        if (launch == EVERY_LAUNCH) {
            return first;
        }
        return launch >= first ? launch : Long.MAX_VALUE;
    }
}
