package org.offscope.image.container;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.HostPluginReader;
import org.offscope.image.elf.Section;
import org.offscope.image.io.Bytes;
import org.offscope.image.io.Limits;
import org.offscope.image.nvidia.PtxReader;

/** Searches one host executable, library or object. It needs no symbols and can do without sections. */
final class HostFile {
    /** Sections that hold nothing but wrappers, so that anything else in them is damage. */
    private static final Set<String> WRAPPER_SECTIONS =
            Set.of(".llvm.offloading", ".hip_fatbin", ".nv_fatbin", "__nv_relfatbin");

    private static final String BUNDLE_SECTION = Kind.BUNDLE.magic();

    private final ImageFinder finder;
    private final List<Bytes> gccModules = new ArrayList<>();
    private ContainerPath gccPlace = ContainerPath.FILE;

    HostFile(ImageFinder finder) {
        this.finder = finder;
    }

    void read(Bytes bytes, ContainerPath place) throws MalformedImageException {
        ElfFile elf = null;
        try {
            elf = ElfFile.parse(bytes);
        } catch (MalformedImageException e) {
            String cause = "the host file is cut short or damaged: " + e.getMessage();
            finder.report(bytes, place, new MalformedImageException(cause, e));
        }
        int before = finder.found();
        if (elf == null || elf.sections().isEmpty()) {
            scan(bytes.from(ElfFile.HEADER_SIZE), place);
        } else {
            for (Section section : elf.sections()) {
                readSection(elf, section, place);
            }
        }
        readGccModules();
        if (elf != null && finder.found() == before && HostPluginReader.isImage(elf)) {
            finder.add(HostPluginReader.read(elf), place.origin(bytes));
        }
    }

    /** Code and debug information, which are most of a large file, are never touched. */
    private void readSection(ElfFile elf, Section section, ContainerPath place) throws MalformedImageException {
        String name = section.name();
        boolean wrappers = WRAPPER_SECTIONS.contains(name);
        // Objects of LLVM 13 and 14, and of HIP with -fgpu-rdc, have a section for each bare image.
        boolean bare = name.startsWith(".llvm.offloading.")
                || (name.startsWith(BUNDLE_SECTION) && !name.startsWith("host", BUNDLE_SECTION.length()));
        if (section.size() == 0 || !(wrappers || bare || section.isData())) {
            return;
        }
        ContainerPath inner = place.inside("section " + name);
        Bytes contents = elf.contents(section);
        if (wrappers) {
            finder.wrappers(contents, inner);
        } else if (bare) {
            finder.payload(contents, inner);
        } else {
            scan(contents, inner);
        }
    }

    private void scan(Bytes data, ContainerPath place) throws MalformedImageException {
        MagicScanner scanner = new MagicScanner(data);
        long at = scanner.next(0);
        while (at < data.size() && !finder.isFull()) {
            Bytes rest = data.from(at);
            long size = 1;
            try {
                size = readEmbedded(rest, place);
            } catch (MalformedImageException e) {
                finder.report(rest, place, e);
            }
            at = scanner.next(at + size);
        }
    }

    /** Reads the record that starts here and returns how far to skip, so that nothing inside it is found twice. */
    private long readEmbedded(Bytes bytes, ContainerPath place) throws MalformedImageException {
        Kind kind = Kind.of(bytes);
        if (kind == Kind.GCC_PTX) {
            gccPlace = gccModules.isEmpty() ? place : gccPlace;
            gccModules.add(bytes.slice(0, bytes.find(0, "\0"), "a PTX module"));
            return gccModules.getLast().size();
        }
        if (kind != Kind.ELF) {
            return finder.wrapper(kind, bytes, place);
        }
        ElfFile elf = ImageFinder.isForGpu(bytes) ? ElfFile.parse(bytes) : embeddedHostPlugin(bytes);
        if (elf == null) {
            return 1;
        }
        finder.payload(elf.bytes(), place);
        return elf.bytes().size();
    }

    /** Programs embed CPU binaries and ELF headers for many reasons; those are not images, and not damage. */
    private static @Nullable ElfFile embeddedHostPlugin(Bytes bytes) {
        try {
            ElfFile elf = ElfFile.parse(bytes);
            return HostPluginReader.isImage(elf) ? elf : null;
        } catch (MalformedImageException notAnImage) {
            return null;
        }
    }

    /** GCC links its modules only when the program starts, so together they are one image. */
    private void readGccModules() {
        if (gccModules.isEmpty()) {
            return;
        }
        Bytes first = gccModules.getFirst();
        finder.attempt(first, gccPlace, () -> {
            if (gccModules.stream().mapToLong(Bytes::size).sum() > Limits.IMAGE_BYTES) {
                throw new MalformedImageException("the PTX is larger than the limit of 1 GiB");
            }
            ByteArrayOutputStream joined = new ByteArrayOutputStream();
            for (Bytes module : gccModules) {
                joined.writeBytes(module.toArray());
                joined.write(0);
            }
            Bytes text = new Bytes(MemorySegment.ofArray(joined.toByteArray()), "the PTX");
            finder.add(PtxReader.read(text), gccPlace.origin(first));
        });
    }
}
