package io.workerpool;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final Path MAIN = ChildJvm.locationOf(Pool.class);
    private static final JavaClasses CORE = new ClassFileImporter().importPath(MAIN);

    @Test
    void exportsTheApiAndTheSpi() {
        ModuleDescriptor module =
                ModuleFinder.of(MAIN).find("io.workerpool").orElseThrow().descriptor();

        assertThat(module.exports())
                .extracting(ModuleDescriptor.Exports::source)
                .containsExactlyInAnyOrder("io.workerpool", "io.workerpool.spi");
        assertThat(module.opens()).isEmpty();
    }

    @Test
    void usesNoSpringNoMicrometerAndNoUnsafe() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("io.workerpool..", "java..", "org.jspecify.annotations")
                .check(CORE);
    }

    @Test
    void wrapsNoExecutorOfTheJdk() {
        noClasses()
                .that()
                .doNotHaveSimpleName("Timer")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*(ThreadPoolExecutor|ForkJoinPool)")
                .check(CORE);
    }

    /** On a loaded host a yield gives away a whole time slice. */
    @Test
    void neverYields() {
        noClasses().should().callMethod(Thread.class, "yield").check(CORE);
    }

    @Test
    void partsHaveNoCycles() {
        slices().matching("io.workerpool.internal.(*)..")
                .should()
                .beFreeOfCycles()
                .check(CORE);
    }

    /** A task passes admission, ordering, workers and outcome. The last two are the ones that drive the others. */
    @Test
    void partsKnowOnlyWhatTheyNeed() {
        LayeredArchitecture parts = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitectureIgnoring(
                        resideInAnyPackage("io.workerpool", "io.workerpool.spi"))
                .layer("engine")
                .definedBy("io.workerpool.internal");
        for (String part : List.of("admission", "ordering", "workers", "outcome", "lifecycle", "waiting", "support")) {
            parts = parts.layer(part).definedBy("io.workerpool.internal." + part);
        }
        parts.whereLayer("engine")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("workers")
                .mayOnlyBeAccessedByLayers("engine")
                .whereLayer("outcome")
                .mayOnlyBeAccessedByLayers("engine", "workers")
                .whereLayer("admission")
                .mayOnlyAccessLayers("waiting", "support")
                .whereLayer("ordering")
                .mayOnlyAccessLayers("support")
                .whereLayer("lifecycle")
                .mayOnlyAccessLayers("support")
                .whereLayer("waiting")
                .mayOnlyAccessLayers("support")
                .whereLayer("support")
                .mayNotAccessAnyLayer()
                .check(CORE);
    }
}
