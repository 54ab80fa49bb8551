import java.io.IOException;
import java.lang.classfile.AccessFlags;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Usage: java SaveApi.java CHECKOUT OUT.jar. Writes the public API of a built checkout, without its code, for the build
 * to compare later versions with. Packages whose description begins with "Internal" are left out.
 */
final class SaveApi {
    private static final ClassTransform DECLARATIONS = ClassTransform.dropping(part ->
                    (part instanceof MethodModel method && !isVisible(method.flags()))
                            || (part instanceof FieldModel field && !isVisible(field.flags())))
            .andThen(ClassTransform.transformingMethods(MethodTransform.dropping(CodeModel.class::isInstance)));

    private SaveApi() {}

    public static void main(String[] args) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(args[0]));
                ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(Path.of(args[1])))) {
            for (Path file : files.filter(path -> path.toString().matches(".*/target/classes/.*\\.class")).sorted().toList()) {
                ClassModel type = ClassFile.of().parse(file);
                if (isVisible(type.flags()) && !isInternal(file)) {
                    ZipEntry entry = new ZipEntry(type.thisClass().asInternalName() + ".class");
                    entry.setTime(0);
                    jar.putNextEntry(entry);
                    jar.write(ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL).transformClass(type, DECLARATIONS));
                }
            }
        }
    }

    private static boolean isVisible(AccessFlags flags) {
        return flags.has(AccessFlag.PUBLIC) || flags.has(AccessFlag.PROTECTED);
    }

    private static boolean isInternal(Path classFile) throws IOException {
        Path sources = Path.of(classFile.getParent().toString().replace("/target/classes/", "/src/main/java/"));
        return Files.readString(sources.resolve("package-info.java")).matches("(?s)/\\*\\*[\\s*]*Internal\\b.*");
    }
}
