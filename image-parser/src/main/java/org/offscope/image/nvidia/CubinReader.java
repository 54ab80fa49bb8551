package org.offscope.image.nvidia;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.offscope.image.ImageFormat;
import org.offscope.image.Kernarg;
import org.offscope.image.KernelArgument;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Resource;
import org.offscope.image.Resources;
import org.offscope.image.Target;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.ElfVariables;
import org.offscope.image.elf.Section;
import org.offscope.image.elf.Symbol;
import org.offscope.image.io.Bytes;
import org.offscope.image.openmp.RawImage;

/** Reads a cubin. NVIDIA does not document the format; the numbers here are those seen from CUDA 12 and 13. */
public final class CubinReader {
    private static final int ENTRY_FLAG = 0x10;
    private static final int FIRST_ABI_WITH_WIDE_FLAGS = 8;

    private static final int FORMAT_WITH_PAYLOAD = 4;
    private static final int MAX_THREADS = 0x05;
    private static final int REQUIRED_THREADS = 0x10;
    private static final int STACK_SIZE = 0x12;
    private static final int PARAMETER = 0x17;
    private static final int PARAMETER_BYTES = 0x19;
    private static final int REGISTERS = 0x2f;
    private static final int LARGE_PARAMETER = 0x45;
    private static final int COMPAT_ACCELERATOR_TARGET = 0x09;

    /** A record of an {@code .nv.info} section. In the one format that has a payload, the value is its length. */
    private record Attribute(int id, int value, Bytes payload) {}

    private final ElfFile elf;
    private final Map<String, Section> sections = new HashMap<>();
    private final Map<Long, Long> registersBySymbol = new HashMap<>();
    private final Map<Long, Long> stackBySymbol = new HashMap<>();

    private CubinReader(ElfFile elf) throws MalformedImageException {
        this.elf = elf;
        for (Section section : elf.sections()) {
            sections.put(section.name(), section);
        }
        for (Attribute attribute : attributes(".nv.info")) {
            if (attribute.id() == REGISTERS || attribute.id() == STACK_SIZE) {
                Map<Long, Long> bySymbol = attribute.id() == REGISTERS ? registersBySymbol : stackBySymbol;
                bySymbol.put(attribute.payload().u32(0), attribute.payload().u32(4));
            }
        }
    }

    /** Reads an ELF file whose machine is CUDA. */
    public static RawImage read(ElfFile elf) throws MalformedImageException {
        CubinReader reader = new CubinReader(elf);
        ElfVariables variables = new ElfVariables(elf);
        List<RawImage.Entry> kernels = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        long index = 0;
        for (Symbol symbol : variables.symbols()) {
            if (symbol.isFunction() && (symbol.other() & ENTRY_FLAG) != 0 && seen.add(symbol.name())) {
                kernels.add(reader.kernel(symbol.name(), index));
            }
            index++;
        }
        Target target = new Target(ImageFormat.CUBIN, reader.arch());
        return new RawImage(target, elf.bytes(), elf.producers(), kernels, variables, null);
    }

    /** The suffix "a" marks code that runs on this one architecture alone. */
    private String arch() throws MalformedImageException {
        long flags = elf.flags();
        if (elf.abiVersion() < FIRST_ABI_WITH_WIDE_FLAGS) {
            return "sm_" + (flags & 0xff) + ((flags & 0x800) != 0 ? "a" : "");
        }
        boolean specific = (flags & 0x8) != 0;
        for (Attribute attribute : attributes(".nv.compat")) {
            specific |= attribute.id() == COMPAT_ACCELERATOR_TARGET && (attribute.value() & 0xff) != 0;
        }
        return "sm_" + (flags >> 8 & 0xff) + (specific ? "a" : "");
    }

    private RawImage.Entry kernel(String name, long symbolIndex) throws MalformedImageException {
        Map<Resource, Long> resources = new EnumMap<>(Resource.class);
        Map<Integer, KernelArgument> byOrdinal = new TreeMap<>();
        int size = 0;
        for (Attribute attribute : attributes(".nv.info." + name)) {
            Bytes payload = attribute.payload();
            switch (attribute.id()) {
                case PARAMETER -> byOrdinal.put(payload.u16(4), parameter(payload, (int) (payload.u32(8) >> 18)));
                case LARGE_PARAMETER -> byOrdinal.put(payload.u16(4), parameter(payload, payload.u16(8)));
                case PARAMETER_BYTES -> size = attribute.value();
                case MAX_THREADS, REQUIRED_THREADS ->
                    resources.put(Resource.MAX_THREADS, payload.u32(0) * payload.u32(4) * payload.u32(8));
                default -> {}
            }
        }
        Section shared = sections.get(".nv.shared." + name);
        resources.put(Resource.SHARED_BYTES, shared == null ? 0 : shared.size());
        Long registers = registersBySymbol.get(symbolIndex);
        if (registers != null) {
            resources.put(Resource.REGISTERS, registers);
        }
        // All bits set means that recursion or an indirect call left the size open.
        Long stack = stackBySymbol.get(symbolIndex);
        if (stack != null && stack != 0xffffffffL) {
            resources.put(Resource.PRIVATE_BYTES, stack);
        }
        Kernarg kernarg = new Kernarg(size, List.copyOf(byOrdinal.values()), true, false);
        return new RawImage.Entry(name, kernarg, new Resources(resources));
    }

    private static KernelArgument parameter(Bytes payload, int size) throws MalformedImageException {
        return new KernelArgument(payload.u16(6), size, KernelArgument.PARAM, null);
    }

    private List<Attribute> attributes(String sectionName) throws MalformedImageException {
        Section section = sections.get(sectionName);
        if (section == null) {
            return List.of();
        }
        Bytes records = elf.contents(section);
        List<Attribute> attributes = new ArrayList<>();
        long at = 0;
        while (at < records.size()) {
            int value = records.u16(at + 2);
            Bytes payload = records.slice(at + 4, records.u8(at) == FORMAT_WITH_PAYLOAD ? value : 0, "an attribute");
            attributes.add(new Attribute(records.u8(at + 1), value, payload));
            at += 4 + payload.size();
        }
        return attributes;
    }
}
