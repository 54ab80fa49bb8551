package org.offscope.image.elf;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.offscope.image.ImageFormat;
import org.offscope.image.KernelName;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Resources;
import org.offscope.image.Target;
import org.offscope.image.openmp.RawImage;

/** Reads an image for LLVM's host plugin: a shared library for the CPU whose kernels are plain functions. */
public final class HostPluginReader {
    private static final Map<Integer, String> MACHINES =
            Map.of(62, "x86_64", 183, "aarch64", 21, "ppc64le", 243, "riscv64", 258, "loongarch64");

    private HostPluginReader() {}

    /** Whether an ELF file that no container vouches for is such an image. A host program keeps its regions local. */
    public static boolean isImage(ElfFile elf) throws MalformedImageException {
        Section dynamic = elf.sectionOfType(Section.DYNSYM);
        Section table = dynamic != null ? dynamic : elf.sectionOfType(Section.SYMTAB);
        return table != null && !kernels(elf.symbols(table)).isEmpty();
    }

    /** Reads an ELF file for a CPU. */
    public static RawImage read(ElfFile elf) throws MalformedImageException {
        int machine = ElfFile.machine(elf.bytes());
        String arch = MACHINES.get(machine);
        if (arch == null) {
            throw new MalformedImageException("the image is for ELF machine " + machine + ", which is unknown");
        }
        ElfVariables variables = new ElfVariables(elf);
        Target target = new Target(ImageFormat.HOST_ELF, arch);
        return new RawImage(target, elf.bytes(), elf.producers(), kernels(variables.symbols()), variables, null);
    }

    private static List<RawImage.Entry> kernels(List<Symbol> symbols) {
        List<RawImage.Entry> kernels = new ArrayList<>();
        for (Symbol symbol : symbols) {
            if (symbol.isFunction() && !symbol.isLocal() && symbol.name().startsWith(KernelName.LLVM_PREFIX)) {
                kernels.add(new RawImage.Entry(symbol.name(), null, Resources.NONE));
            }
        }
        return kernels;
    }
}
