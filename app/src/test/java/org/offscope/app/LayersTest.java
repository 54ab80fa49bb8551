package org.offscope.app;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.offscope.app.cli.Cli;
import org.offscope.image.ImageCopy;
import org.offscope.image.ImageReader;
import org.offscope.trace.findings.Findings;
import org.offscope.trace.findings.LogFollower;

/** The arrows between the modules, and what each must never do. */
class LayersTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("org.offscope");

    @Test
    void dependenciesPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("images")
                .definedBy("org.offscope.image..")
                .layer("traces")
                .definedBy("org.offscope.trace..")
                .layer("virtual")
                .definedBy("org.offscope.virtual..")
                .layer("live")
                .definedBy("org.offscope.live..")
                .layer("app")
                .definedBy("org.offscope.app..")
                .whereLayer("images")
                .mayNotAccessAnyLayer()
                .whereLayer("traces")
                .mayOnlyAccessLayers("images")
                .whereLayer("virtual")
                .mayOnlyAccessLayers("images")
                .whereLayer("live")
                .mayOnlyAccessLayers("images", "traces", "virtual")
                .check(PRODUCT);
    }

    /** Other modules may use an Internal package only if its description says that it is shared with them. */
    @Test
    void internalPackagesStayInTheirModule() throws IOException {
        List<String> internal = internalPackages();

        assertThat(internal).contains("org.offscope.image.openmp", "org.offscope.live.child");
        for (String name : internal) {
            String module = name.substring(0, name.indexOf('.', "org.offscope.".length()));
            noClasses()
                    .that()
                    .resideOutsideOfPackage(module + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(name)
                    .check(PRODUCT);
        }
    }

    private static List<String> internalPackages() throws IOException {
        Pattern declaration = Pattern.compile("(?s)/\\*\\*[\\s*]*Internal(?!, shared)\\b.*\npackage ([\\w.]+);");
        List<String> names = new ArrayList<>();
        for (String module : List.of("image-parser", "trace-model", "device-bridge/live", "device-bridge/virtual")) {
            try (Stream<Path> files = Files.walk(Fixtures.ROOT.resolve(module + "/src/main/java"))) {
                for (Path file :
                        files.filter(path -> path.endsWith("package-info.java")).toList()) {
                    declaration.matcher(Files.readString(file)).results().forEach(found -> names.add(found.group(1)));
                }
            }
        }
        return names;
    }

    @Test
    void onlyTheDeviceBridgeReadsElfForItself() {
        noClasses()
                .that()
                .resideInAnyPackage("org.offscope.trace..", "org.offscope.app..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.offscope.image.elf", "org.offscope.image.io")
                .check(PRODUCT);
    }

    /** Viewing must work on any system. The demangler does without its library where that is missing, and every C library has calloc. */
    @Test
    void onlyLiveDebuggingCallsNativeCode() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.offscope.live..")
                .and()
                .doNotHaveSimpleName("CxxDemangler")
                .and()
                .doNotHaveSimpleName("UntouchedMemory")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Linker.class, SymbolLookup.class)
                .check(PRODUCT);
    }

    @Test
    void onlyTheWindowKnowsJavaFx() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.offscope.app.ui..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("javafx..")
                .check(PRODUCT);
    }

    @Test
    void readersRunNoPrograms() {
        noClasses()
                .that()
                .resideInAnyPackage("org.offscope.image..", "org.offscope.trace..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ProcessBuilder.class, Process.class, ProcessHandle.class)
                .check(PRODUCT);
    }

    @Test
    void viewModelsHaveNoNodes() {
        noClasses()
                .that()
                .haveSimpleNameEndingWith("ViewModel")
                .or()
                .resideInAPackage("org.offscope.app.ui.workspace")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("javafx.scene..")
                .check(PRODUCT);
    }

    /**
     * Released classes cannot move. Four entry points lie in one package with the types that their helpers need, the virtual device's entry points with its results, and the signatures of {@code live}
     * and its debugger's packages name each other's.
     */
    @Test
    void packagesFormNoCycles() {
        slices().matching("org.offscope.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(
                        belongToAnyOf(Cli.class, ImageReader.class, Findings.class, LogFollower.class), alwaysTrue())
                .ignoreDependency(resideInAPackage("org.offscope.virtual"), resideInAPackage("org.offscope.virtual.*"))
                .ignoreDependency(belongToAnyOf(ImageCopy.class), resideInAPackage("org.offscope.image.io"))
                .ignoreDependency(
                        resideInAPackage("org.offscope.live"),
                        resideInAnyPackage(
                                "org.offscope.live.virtual", "org.offscope.live.debug", "org.offscope.live.scope"))
                .check(PRODUCT);
    }
}
