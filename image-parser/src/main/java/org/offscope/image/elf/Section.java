package org.offscope.image.elf;

import java.util.Set;

/** A section header. {@code link} and {@code info} are the specification's fields of those names. */
public record Section(
        int index, String name, int type, long flags, long address, long offset, long size, long link, long info) {
    static final int PROGBITS = 1;
    static final int SYMTAB = 2;
    /** {@code SHT_RELA}. */
    public static final int RELA = 4;
    /** {@code SHT_NOTE}. */
    public static final int NOTE = 7;

    static final int NOBITS = 8;
    /** {@code SHT_REL}. */
    public static final int REL = 9;

    static final int DYNSYM = 11;
    static final int SYMTAB_SHNDX = 18;

    private static final int ALLOC = 0x2;
    private static final int EXECINSTR = 0x4;

    /** Relocatable cubins give their zero-filled global, local and shared memory these types instead of NOBITS. */
    private static final Set<Integer> CUDA_NOBITS = Set.of(0x70000007, 0x70000009, 0x7000000a, 0x70000015);

    /** Whether the file holds the section's contents. */
    public boolean hasBytes() {
        return type != 0 && type != NOBITS && !(CUDA_NOBITS.contains(type) && name.startsWith(".nv"));
    }

    /** Whether the section is in memory when the program runs. */
    public boolean isLoaded() {
        return (flags & ALLOC) != 0;
    }

    /** Whether the section holds initialised data of the running program. */
    public boolean isData() {
        return isLoaded() && (flags & EXECINSTR) == 0 && (type == PROGBITS || (hasBytes() && name.startsWith(".nv.")));
    }
}
