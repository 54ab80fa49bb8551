package org.offscope.image.bitcode;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ImageFormat;
import org.offscope.image.KernelName;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Placement;
import org.offscope.image.Resources;
import org.offscope.image.Target;
import org.offscope.image.io.Bytes;
import org.offscope.image.io.StringTable;
import org.offscope.image.openmp.RawImage;
import org.offscope.image.openmp.Variable;
import org.offscope.image.openmp.Variables;

/** Reads a module's kernels and variables. Registers and argument layouts do not exist yet in bitcode. */
public final class BitcodeReader implements Variables {
    /** The first bytes of bitcode, one for each character. */
    public static final String MAGIC = "BC\u00c0\u00de";

    private static final int MODULE_BLOCK = 8;
    private static final int ATTRIBUTE_GROUP_BLOCK = 10;
    private static final int CONSTANTS_BLOCK = 11;
    private static final int IDENTIFICATION_BLOCK = 13;
    private static final int METADATA_BLOCK = 15;
    private static final int TYPE_BLOCK = 17;
    private static final int STRING_TABLE_BLOCK = 23;

    private static final int TRIPLE = 2;
    private static final int DATA_LAYOUT = 3;
    private static final int VARIABLE = 7;
    private static final int FUNCTION = 8;
    private static final int ALIAS = 14;
    private static final int INDIRECT_FUNCTION = 15;

    private static final int PTX_KERNEL = 71;
    private static final int AMDGPU_KERNEL = 91;
    private static final int INTERNAL = 3;
    private static final int PRIVATE = 9;
    private static final String CPU_ATTRIBUTE = "target-cpu\0";

    /**
     * A function or variable, whose name is known only once the string table has been read.
     *
     * @param detail a function's calling convention, or a variable's flags
     * @param initialiser a variable's constant
     */
    private record Definition(
            boolean isFunction,
            long id,
            long nameOffset,
            long nameLength,
            long type,
            long detail,
            long initialiser,
            boolean local) {}

    private final BitStream in;
    private final Types types = new Types();
    private final Constants constants = new Constants();
    private final KernelAnnotations annotations = new KernelAnnotations();
    private final List<Definition> definitions = new ArrayList<>();
    private final Map<String, Variable> variables = new LinkedHashMap<>();
    private final Map<Long, Variable> variablesById = new HashMap<>();
    private final Set<String> functions = new HashSet<>();
    private final List<String> producers = new ArrayList<>();
    private String triple = "";
    private String dataLayout = "";
    private String cpu = "";
    private long nextId;

    private BitcodeReader(byte[] data) {
        this.in = new BitStream(data);
    }

    /** Reads the first module; {@code archHint} is what its container says, or empty. */
    public static RawImage read(Bytes bytes, String archHint) throws MalformedImageException {
        BitcodeReader reader = new BitcodeReader(bytes.toArray());
        StringTable names = reader.readBlocks();
        reader.types.layOut(reader.dataLayout);
        Target target = new Target(ImageFormat.LLVM_BITCODE, reader.arch(archHint));
        List<RawImage.Entry> kernels = reader.define(names, target);
        return new RawImage(target, bytes, reader.producers, kernels, reader, null);
    }

    @Override
    public Map<String, Variable> byName() {
        return variables;
    }

    @Override
    public boolean definesFunction(String name) {
        return functions.contains(name);
    }

    private StringTable readBlocks() throws MalformedImageException {
        boolean hasModule = false;
        for (BitStream.Block block = in.nextTopLevel(); block != null; block = in.nextTopLevel()) {
            if (block.id() == IDENTIFICATION_BLOCK && !hasModule) {
                while (block.nextRecord()) {
                    if (in.code() == 1) {
                        producers.add(in.text());
                    }
                }
            } else if (block.id() == MODULE_BLOCK && !hasModule) {
                readModule(block);
                hasModule = true;
            } else if (block.id() == STRING_TABLE_BLOCK && hasModule && block.nextRecord()) {
                return new StringTable(in.blob());
            } else {
                block.skip();
            }
        }
        throw in.error(hasModule ? "the string table is missing" : "there is no module");
    }

    private void readModule(BitStream.Block module) throws MalformedImageException {
        for (BitStream.Item item = module.next(); item != BitStream.Item.END; item = module.next()) {
            if (item == BitStream.Item.BLOCK) {
                readInnerBlock(module.enter());
                continue;
            }
            switch (in.code()) {
                case TRIPLE -> triple = in.text();
                case DATA_LAYOUT -> dataLayout = in.text();
                case VARIABLE, FUNCTION -> readDefinition();
                case ALIAS, INDIRECT_FUNCTION -> nextId++;
                default -> {}
            }
        }
    }

    private void readInnerBlock(BitStream.Block block) throws MalformedImageException {
        if (block.id() == TYPE_BLOCK) {
            types.read(in, block);
        } else if (block.id() == CONSTANTS_BLOCK) {
            nextId = constants.read(in, block, nextId);
        } else if (block.id() == METADATA_BLOCK && triple.startsWith("nvptx")) {
            annotations.read(in, block);
        } else if (block.id() == ATTRIBUTE_GROUP_BLOCK) {
            while (block.nextRecord()) {
                String group = in.text();
                int key = group.indexOf(CPU_ATTRIBUTE);
                if (key >= 0 && cpu.isEmpty()) {
                    cpu = group.substring(key + CPU_ATTRIBUTE.length()).split("\0", -1)[0];
                }
            }
        } else {
            block.skip();
        }
    }

    private void readDefinition() throws MalformedImageException {
        boolean isFunction = in.code() == FUNCTION;
        // Operand 4 is a function's "declaration only" flag, and a variable's initialiser id plus one.
        if (isFunction == (in.operand(4) == 0)) {
            boolean local = in.operand(5) == INTERNAL || in.operand(5) == PRIVATE;
            definitions.add(new Definition(
                    isFunction,
                    nextId,
                    in.operand(0),
                    in.operand(1),
                    in.operand(2),
                    in.operand(3),
                    in.operand(4) - 1,
                    local));
        }
        nextId++;
    }

    private String arch(String hint) {
        String machine = triple.split("-", -1)[0];
        if (!machine.equals("amdgcn") && !machine.startsWith("nvptx")) {
            return machine.isEmpty() ? "unknown" : machine;
        }
        if (hint.startsWith("gfx") || hint.startsWith("sm_")) {
            return hint.split(":", -1)[0];
        }
        return cpu.startsWith("gfx") || cpu.startsWith("sm_") ? cpu : machine;
    }

    private List<RawImage.Entry> define(StringTable names, Target target) throws MalformedImageException {
        List<RawImage.Entry> kernels = new ArrayList<>();
        for (Definition definition : definitions) {
            String name = names.at(definition.nameOffset(), definition.nameLength());
            if (!definition.isFunction()) {
                Variable variable = new Initialised(name, definition, types.get(definition.type()));
                // Source locations and their strings have no names.
                variables.put(name.isEmpty() ? "." + definition.id() : name, variable);
                variablesById.put(definition.id(), variable);
                continue;
            }
            functions.add(name);
            if (isKernel(definition, name, target)) {
                kernels.add(new RawImage.Entry(name, null, Resources.NONE));
            }
        }
        return kernels;
    }

    private boolean isKernel(Definition function, String name, Target target) {
        boolean region = !function.local() && name.startsWith(KernelName.LLVM_PREFIX);
        // With typed pointers an annotation may reach its function through a cast, so NVIDIA regions go by name too.
        return function.detail() == AMDGPU_KERNEL
                || function.detail() == PTX_KERNEL
                || annotations.isKernel(function.id())
                || (region && !target.isAmd() && KernelName.parse(name).isLlvmRegion());
    }

    private final class Initialised extends Variable {
        private final long initialiser;
        private final Types.Type type;

        Initialised(String name, Definition definition, Types.Type type) {
            super(name.isEmpty() ? null : name, type.size(), placement(definition));
            this.initialiser = definition.initialiser();
            this.type = type;
        }

        private static Placement placement(Definition variable) {
            String space = "addrspace(" + (variable.detail() >>> 2) + ")";
            return new Placement(space, Placement.Storage.INITIALISER, OptionalLong.empty(), !variable.local());
        }

        @Override
        public byte[] read(int length) {
            return constants.bytes(initialiser, type, length);
        }

        @Override
        public @Nullable Variable pointerAt(int position) {
            return variablesById.get(constants.valueAt(initialiser, type, position));
        }
    }
}
