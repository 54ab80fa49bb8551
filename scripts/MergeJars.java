import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ModuleAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.constant.ClassDesc;
import java.lang.constant.ModuleDesc;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * Usage: java MergeJars.java DIST OUT VERSION. Makes one module, org.offscope, of the jars in DIST/lib.
 *
 * <p>jlink takes only modules, and several of the libraries are none. OUT/module gets the classes and resources,
 * OUT/native the libraries' native code for this processor, and OUT/licences the notices that the jars carry.
 */
final class MergeJars {
    private static final String SERVICES = "META-INF/services/";

    private final Path out;
    private final Set<String> usedPackages = new HashSet<>();
    private final Map<String, List<ClassDesc>> providers = new TreeMap<>();

    private MergeJars(Path out) {
        this.out = out;
    }

    public static void main(String[] args) throws IOException {
        Path dist = Path.of(args[0]);
        MergeJars merger = new MergeJars(Path.of(args[1]));
        try (Stream<Path> jars = Files.list(dist.resolve("lib"))) {
            for (Path jar : jars.sorted().toList()) {
                merger.add(jar);
            }
        }
        merger.describe(ModuleFinder.compose(ModuleFinder.ofSystem(), ModuleFinder.of(dist.resolve("javafx"))), args[2]);
    }

    private void add(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
            for (JarEntry entry : jar.versionedStream().filter(entry -> !entry.isDirectory()).toList()) {
                try (InputStream content = jar.getInputStream(entry)) {
                    add(file.getFileName().toString().replace(".jar", ""), entry.getName(), content.readAllBytes());
                }
            }
        }
    }

    private void add(String library, String name, byte[] content) throws IOException {
        String fileName = name.substring(name.lastIndexOf('/') + 1);
        if (name.startsWith(SERVICES)) {
            noteProviders(fileName, content);
        } else if (name.matches("META-INF/[^/]*(LICENSE|NOTICE)[^/]*")) {
            write("licences/" + library + "/" + fileName, content);
        } else if (name.matches(".*\\.(so|dll|dylib)")) {
            // Only zstd's and SQLite's native code is used; LZ4 is read in Java.
            String processor = System.getProperty("os.arch");
                if (name.startsWith("linux/" + processor + "/")
                    || name.startsWith("org/sqlite/native/Linux/" + processor.replace("amd64", "x86_64") + "/")) {
                write("native/" + fileName, content);
            }
        } else if (!name.matches("module-info.class|META-INF/(?!resources/|jline/providers/).*|OSGI-INF/.*")) {
            write("module/" + name, content);
            if (name.endsWith(".class")) {
                noteUsedPackages(content);
            }
        }
    }

    private void noteProviders(String service, byte[] list) {
        new String(list, StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> ClassDesc.of(line.strip()))
                .forEach(providers.computeIfAbsent(service, _ -> new ArrayList<>())::add);
    }

    private void noteUsedPackages(byte[] classFile) {
        for (PoolEntry constant : ClassFile.of().parse(classFile).constantPool()) {
            if (constant instanceof ClassEntry type && type.asSymbol().isClassOrInterface()) {
                usedPackages.add(type.asSymbol().packageName());
            }
        }
    }

    /** The module is open, as the class path is, and requires every module whose classes its own name. */
    private void describe(ModuleFinder available, String version) throws IOException {
        List<String> required = available.findAll().stream()
                .map(ModuleReference::descriptor)
                .filter(module -> !Collections.disjoint(module.packages(), usedPackages))
                .map(ModuleDescriptor::name)
                .sorted()
                .toList();
        ModuleAttribute description = ModuleAttribute.of(ModuleDesc.of("org.offscope"), module -> {
            module.moduleFlags(ClassFile.ACC_OPEN).moduleVersion(version);
            required.forEach(name -> module.requires(ModuleDesc.of(name), 0, null));
            providers.forEach((service, classes) ->
                    module.uses(ClassDesc.of(service)).provides(ClassDesc.of(service), classes.toArray(ClassDesc[]::new)));
        });
        write("module/module-info.class", ClassFile.of().buildModule(description));
    }

    /** Fails if two jars have a file of one name. */
    private void write(String name, byte[] content) throws IOException {
        Path file = out.resolve(name);
        Files.createDirectories(file.getParent());
        Files.write(Files.createFile(file), content);
    }
}
