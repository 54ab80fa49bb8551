package org.offscope.app.cli.image;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.offscope.app.cli.Streams;
import org.offscope.image.ImageFile;
import org.offscope.image.ImageProblem;
import org.offscope.trace.InputException;
import org.offscope.trace.Progress;
import org.offscope.trace.input.Input;
import org.offscope.trace.report.Subject;

/** Opens the file that {@code inspect} or {@code extract} names. */
final class ImageInput {
    private ImageInput() {}

    /** The images of a binary or a recording. Damage beside readable images is a warning; damage alone is an error. */
    static ImageFile read(Path path, Streams streams) throws IOException {
        Input input = Input.of(path, streams.in());
        if (input.kind() == Input.Kind.LOG) {
            throw new InputException(
                    path
                            + ": it is not an ELF file, an archive, an offload container, bitcode or PTX; name a binary or a recording, or use 'offscope summary' for a log.");
        }
        List<ImageFile> owners = Subject.load(List.of(input), Progress.NONE).files();
        if (owners.isEmpty()) {
            throw new InputException(path + ": this recording holds no device image; name the program instead.");
        }
        List<ImageProblem> problems =
                owners.stream().flatMap(owner -> owner.problems().stream()).toList();
        problems.forEach(problem -> streams.complain(path + ": skipped the part at " + problem.describe() + "."));
        String name = input.name().equals(Input.STANDARD_INPUT) ? "stdin" : String.valueOf(path.getFileName());
        return new ImageFile(
                name, owners.stream().flatMap(owner -> owner.images().stream()).toList(), problems);
    }
}
