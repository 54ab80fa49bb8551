package org.offscope.trace.report;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageFile;
import org.offscope.image.ImageReader;
import org.offscope.image.MalformedImageException;
import org.offscope.trace.Aspect;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.InputException;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Findings;
import org.offscope.trace.findings.LogFollower;
import org.offscope.trace.input.Input;
import org.offscope.trace.input.TraceLoader;
import org.offscope.trace.query.EmbeddedImages;

/**
 * What is checked or compared: a trace, which may be empty, and images.
 *
 * @param files the binaries that were opened, then the images embedded in the trace
 */
public record Subject(String name, Trace trace, List<ImageFile> files) {
    public Subject {
        files = List.copyOf(files);
    }

    /** A subject and its findings. */
    public record Checked(Subject subject, List<Finding> findings) {}

    /** Reads any mix of binaries, logs and recordings. */
    public static Subject load(List<Input> inputs, Progress progress) throws IOException {
        TraceBuilder builder = new TraceBuilder();
        return withBinaries(inputs, builder.trace()).withRuns(inputs, builder, progress);
    }

    /** As {@link #load} and then {@link #findings}, but logs are checked while they are read. */
    public static Checked check(List<Input> inputs) throws IOException {
        if (inputs.stream().anyMatch(input -> input.kind() == Input.Kind.RECORDING)) {
            Subject subject = load(inputs, Progress.NONE);
            return new Checked(subject, subject.findings(Progress.NONE));
        }
        TraceBuilder builder = new TraceBuilder();
        Subject binaries = withBinaries(inputs, builder.trace());
        try (LogFollower follower = new LogFollower(builder.trace(), binaries.images())) {
            return new Checked(binaries.withRuns(inputs, builder, Progress.NONE), follower.finish());
        }
    }

    private static Subject withBinaries(List<Input> inputs, Trace trace) throws IOException {
        List<ImageFile> files = new ArrayList<>();
        for (Input input : inputs) {
            if (input.kind() == Input.Kind.BINARY) {
                files.add(readImages(input));
            }
        }
        String name = inputs.getFirst().name() + (inputs.size() > 1 ? " and " + (inputs.size() - 1) + " more" : "");
        return new Subject(name, trace, files);
    }

    private Subject withRuns(List<Input> inputs, TraceBuilder builder, Progress progress) throws IOException {
        List<Input> runs = inputs.stream()
                .filter(input -> input.kind() != Input.Kind.BINARY)
                .toList();
        if (!runs.isEmpty()) {
            TraceLoader.load(runs, builder, progress);
        }
        List<ImageFile> embedded = new EmbeddedImages(trace).update(progress);
        return new Subject(
                name, trace, Stream.concat(files.stream(), embedded.stream()).toList());
    }

    private static ImageFile readImages(Input input) throws IOException {
        ImageFile file;
        try {
            file = ImageReader.read(input.bytes(), input.name());
        } catch (MalformedImageException cause) {
            throw new InputException(input.name() + ": " + cause.getMessage() + "; copy or build it again.", cause);
        }
        if (file.images().isEmpty() && !file.problems().isEmpty()) {
            throw new InputException(input.name() + ": no image could be read; at "
                    + file.problems().getFirst().describe() + ".");
        }
        return file;
    }

    /** The images of all files. */
    public List<DeviceImage> images() {
        return files.stream().flatMap(file -> file.images().stream()).toList();
    }

    /** Whether there is a log or a recording. */
    public boolean hasRun() {
        return !trace.texts().isEmpty() || !trace.runs().isEmpty() || trace.tells(Aspect.PROFILE);
    }

    /** The tally of its findings, unless that would pass off what could not be read as clean. */
    public String verdict(List<Finding> findings) {
        Events events = trace.events();
        boolean understood = !images().isEmpty()
                || !trace.runs().isEmpty()
                || trace.tells(Aspect.LAUNCHES)
                || IntStream.range(0, events.size()).anyMatch(event -> events.kind(event) != EventKind.NOT_UNDERSTOOD);
        return understood || !findings.isEmpty() ? Findings.tally(findings) : "Nothing could be checked";
    }

    /** Without its run, or without its images, unless that part is kept. */
    public Subject only(boolean run, boolean build) {
        return new Subject(name, run ? trace : new TraceBuilder().trace(), build ? files : List.of());
    }

    /** The findings, for a program that has ended. */
    public List<Finding> findings(Progress progress) {
        return Findings.of(trace, images(), false, progress);
    }

    /** Sentences on what could not be read or cannot be told. */
    public List<String> caveats() {
        return Stream.concat(problems().stream(), Findings.blindSpots(trace).stream())
                .toList();
    }

    /** Sentences on what could not be read. */
    public List<String> problems() {
        List<String> caveats = new ArrayList<>(trace.notices());
        for (ImageFile file : files) {
            file.problems()
                    .forEach(problem -> caveats.add("Not read in " + file.name() + ", " + problem.describe() + "."));
            if (file.images().isEmpty() && file.problems().isEmpty()) {
                caveats.add(file.name()
                        + " holds no device image; build it with -fopenmp and --offload-arch= (GCC: -foffload=).");
            }
        }

        return caveats;
    }
}
