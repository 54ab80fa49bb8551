package org.offscope.image.container;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageFile;
import org.offscope.image.ImageProblem;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Origin;
import org.offscope.image.amdgpu.CodeObjectReader;
import org.offscope.image.bitcode.BitcodeReader;
import org.offscope.image.dwarf.ArgumentNames;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.HostPluginReader;
import org.offscope.image.io.Bytes;
import org.offscope.image.io.Limits;
import org.offscope.image.nvidia.CubinReader;
import org.offscope.image.nvidia.PtxReader;
import org.offscope.image.openmp.ImageDecoder;
import org.offscope.image.openmp.RawImage;
import org.offscope.image.openmp.Variable;

/** Walks one file, opening containers until it reaches images. Damage is recorded where it is met, and the walk goes on. */
public final class ImageFinder {
    /** A step whose failure concerns only one part of the file. */
    interface Step {
        void run() throws MalformedImageException;
    }

    private final List<DeviceImage> images = new ArrayList<>();
    private final List<ImageProblem> problems = new ArrayList<>();
    private final Decompressor decompressor = new Decompressor();

    private ArgumentNames hostNames = new ArgumentNames(MemorySegment.NULL);

    private ImageFinder() {}

    /** Whether the bytes start like anything that {@link #read} can open. */
    public static boolean recognises(Bytes bytes) {
        try {
            return Kind.of(bytes) != null;
        } catch (MalformedImageException tooShort) {
            return false;
        }
    }

    /** Every image at any depth. Damage is listed in the result and never thrown. */
    public static ImageFile read(Bytes bytes, String name) {
        ImageFinder finder = new ImageFinder();
        finder.file(bytes, ContainerPath.FILE);
        return new ImageFile(name, finder.images, finder.problems);
    }

    /** A whole file or archive member: host code to search, or else a payload. */
    private void file(Bytes bytes, ContainerPath place) {
        attempt(bytes, place, () -> {
            Kind kind = Kind.of(bytes);
            if (kind == Kind.ELF && !isForGpu(bytes)) {
                hostNames = new ArgumentNames(bytes.segment());
                new HostFile(this).read(bytes, place);
                hostNames = new ArgumentNames(MemorySegment.NULL);
            } else if (kind == Kind.BITCODE) {
                bitcodeFile(bytes, place);
            } else if (kind == Kind.ARCHIVE) {
                Archive.read(bytes, place, this, this::file);
            } else if (kind != null) {
                payload(bytes, place);
            }
        });
    }

    /** With {@code -flto} a host object is bitcode too, and keeps its wrappers in variables. */
    private void bitcodeFile(Bytes bytes, ContainerPath place) throws MalformedImageException {
        RawImage module = BitcodeReader.read(bytes, "");
        if (module.target().isAmd() || module.target().isNvidia() || module.hasLlvmRegion()) {
            add(module, place.origin(bytes));
            return;
        }
        for (Variable variable : module.variables().byName().values()) {
            String name = variable.name();
            if (name != null && name.startsWith("llvm.embedded.object")) {
                byte[] contents = variable.readUpTo((int) bytes.size());
                wrappers(new Bytes(MemorySegment.ofArray(contents), name), place.unpacked(bytes, "variable " + name));
            }
        }
    }

    /** Bytes that their container calls device code. The content decides, since containers mislabel it. */
    void payload(Bytes bytes, ContainerPath place) {
        attempt(bytes, place, () -> {
            Origin origin = place.origin(bytes);
            switch (Kind.of(bytes)) {
                case ELF -> add(readElf(bytes), origin);
                case BITCODE -> add(BitcodeReader.read(bytes, place.arch()), origin);
                case PTX, GCC_PTX -> add(PtxReader.read(bytes), origin);
                case OFFLOAD_BINARY, BUNDLE, COMPRESSED_BUNDLE, FATBIN -> wrappers(bytes, place);
                case ARCHIVE -> Archive.read(bytes, place, this, this::payload);
                case THIN_ARCHIVE ->
                    throw new MalformedImageException("a thin archive holds only the names of objects; open those");
                case SPIRV -> throw new MalformedImageException("SPIR-V images cannot be read");
                case null -> throw new MalformedImageException("the image does not start like ELF, bitcode or PTX");
            }
        });
    }

    void packedPayload(Bytes packed, Decompressor.Method method, long plainSize, ContainerPath place) {
        attempt(packed, place, () -> {
            ContainerPath inner = place.unpacked(packed, method.id());
            payload(decompressor.unpack(method, packed, plainSize), inner);
        });
    }

    /** A row of wrappers with zeros between them. After a damaged one, reading resumes at the next magic number. */
    void wrappers(Bytes row, ContainerPath place) throws MalformedImageException {
        MagicScanner scanner = new MagicScanner(row);
        long at = 0;
        while (at < row.size() && !isFull()) {
            if (row.u8(at) == 0) {
                at++;
                continue;
            }
            Bytes rest = row.from(at);
            int knownProblems = problems.size();
            long size = 1;
            try {
                size = wrapper(Kind.of(rest), rest, place);
            } catch (MalformedImageException e) {
                report(rest, place, e);
            }
            at = problems.size() == knownProblems ? at + size : nextWrapper(row, scanner, at + size);
        }
    }

    private static long nextWrapper(Bytes row, MagicScanner scanner, long start) throws MalformedImageException {
        long at = scanner.next(start);
        while (row.matches(at, Kind.ELF.magic()) || row.matches(at, Kind.GCC_PTX.magic())) {
            at = scanner.next(at + 1);
        }
        return at;
    }

    /** Reads the one wrapper that starts here and returns its size. */
    long wrapper(@Nullable Kind kind, Bytes bytes, ContainerPath place) throws MalformedImageException {
        return switch (kind) {
            case OFFLOAD_BINARY -> OffloadBinary.read(bytes, place, this);
            case BUNDLE -> Bundle.read(bytes, place, this);
            case COMPRESSED_BUNDLE -> Bundle.readCompressed(bytes, place, this);
            case FATBIN -> Fatbin.read(bytes, place, this);
            case null, default -> throw new MalformedImageException("no offload binary, bundle or fatbin starts here");
        };
    }

    static boolean isForGpu(Bytes elf) throws MalformedImageException {
        int machine = ElfFile.machine(elf);
        return machine == ElfFile.MACHINE_AMDGPU || machine == ElfFile.MACHINE_CUDA;
    }

    private static RawImage readElf(Bytes bytes) throws MalformedImageException {
        ElfFile elf = ElfFile.parse(bytes);
        return switch (ElfFile.machine(bytes)) {
            case ElfFile.MACHINE_AMDGPU -> CodeObjectReader.read(elf);
            case ElfFile.MACHINE_CUDA -> CubinReader.read(elf);
            default -> HostPluginReader.read(elf);
        };
    }

    void add(RawImage image, Origin origin) throws MalformedImageException {
        images.add(ImageDecoder.decode(hostNames.apply(image), origin));
        if (images.size() == Limits.IMAGES) {
            problems.add(new ImageProblem(origin, "reading stopped at the limit of " + Limits.IMAGES + " images"));
        }
    }

    void attempt(Bytes part, ContainerPath place, Step step) {
        try {
            if (!isFull()) {
                step.run();
            }
        } catch (MalformedImageException e) {
            report(part, place, e);
        }
    }

    void report(Bytes part, ContainerPath place, MalformedImageException error) {
        if (problems.size() < Limits.PROBLEMS) {
            boolean last = problems.size() == Limits.PROBLEMS - 1;
            String stop = last ? "; reading stopped at the limit of " + Limits.PROBLEMS + " damaged parts" : "";
            problems.add(new ImageProblem(place.origin(part), error.getMessage() + stop));
        }
    }

    /** How many images and damaged parts have been met. */
    int found() {
        return images.size() + problems.size();
    }

    boolean isFull() {
        return images.size() >= Limits.IMAGES || problems.size() >= Limits.PROBLEMS;
    }
}
