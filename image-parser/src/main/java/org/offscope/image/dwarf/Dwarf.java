package org.offscope.image.dwarf;

/** The numbers of the DWARF standard that are read here. */
public final class Dwarf {
    public static final int TAG_ARRAY = 0x1;
    public static final int TAG_CLASS = 0x2;
    public static final int TAG_ENUMERATION = 0x4;
    public static final int TAG_PARAMETER = 0x5;
    public static final int TAG_BLOCK = 0xb;
    public static final int TAG_MEMBER = 0xd;
    public static final int TAG_POINTER = 0xf;
    public static final int TAG_REFERENCE = 0x10;
    public static final int TAG_UNIT = 0x11;
    public static final int TAG_STRUCTURE = 0x13;
    public static final int TAG_TYPEDEF = 0x16;
    public static final int TAG_UNION = 0x17;
    public static final int TAG_INHERITANCE = 0x1c;
    public static final int TAG_INLINED = 0x1d;
    public static final int TAG_MODULE = 0x1e;
    public static final int TAG_SUBRANGE = 0x21;
    public static final int TAG_BASE = 0x24;
    public static final int TAG_CONST = 0x26;
    public static final int TAG_SUBPROGRAM = 0x2e;
    public static final int TAG_VARIABLE = 0x34;
    public static final int TAG_VOLATILE = 0x35;
    public static final int TAG_RESTRICT = 0x37;
    public static final int TAG_NAMESPACE = 0x39;
    public static final int TAG_RVALUE_REFERENCE = 0x42;
    public static final int TAG_ATOMIC = 0x47;

    public static final int LOCATION = 0x2;
    public static final int NAME = 0x3;
    public static final int COMPILE_FOLDER = 0x1b;
    public static final int BYTE_SIZE = 0xb;
    public static final int BIT_OFFSET = 0xc;
    public static final int BIT_SIZE = 0xd;
    public static final int LINE_TABLE = 0x10;
    public static final int LOW_PC = 0x11;
    public static final int HIGH_PC = 0x12;
    public static final int LANGUAGE = 0x13;
    public static final int CONST_VALUE = 0x1c;
    public static final int LOWER_BOUND = 0x22;
    public static final int UPPER_BOUND = 0x2f;
    public static final int ABSTRACT_ORIGIN = 0x31;
    public static final int ARTIFICIAL = 0x34;
    public static final int COUNT = 0x37;
    public static final int MEMBER_LOCATION = 0x38;
    public static final int DECL_FILE = 0x3a;
    public static final int DECL_LINE = 0x3b;
    public static final int DECLARATION = 0x3c;
    public static final int ENCODING = 0x3e;
    public static final int EXTERNAL = 0x3f;
    public static final int SPECIFICATION = 0x47;
    public static final int TYPE = 0x49;
    public static final int ALLOCATED = 0x4e;
    public static final int ASSOCIATED = 0x4f;
    public static final int DATA_LOCATION = 0x50;
    public static final int BYTE_STRIDE = 0x51;
    public static final int RANGES = 0x55;
    public static final int CALL_FILE = 0x58;
    public static final int CALL_LINE = 0x59;
    public static final int DATA_BIT_OFFSET = 0x6b;
    public static final int LINKAGE_NAME = 0x6e;
    public static final int STRING_OFFSETS_BASE = 0x72;
    public static final int ADDRESS_BASE = 0x73;
    public static final int RANGE_LISTS_BASE = 0x74;
    public static final int MIPS_LINKAGE_NAME = 0x2007;

    private Dwarf() {}
}
