package io.workerpool;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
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
    void theMachineryIsPrivateToItsPackage() {
        classes()
                .that()
                .resideInAPackage("io.workerpool.internal")
                .and()
                .areTopLevelClasses()
                .and()
                .arePublic()
                .should()
                .haveNameMatching(".*\\.(WorkerPool|Settings)")
                .check(CORE);
    }

    /** The race tests can then run these by themselves. */
    @Test
    void thePrimitivesKnowNothingOfJobsOrPools() {
        noClasses()
                .that()
                .haveNameMatching(
                        ".*\\.(Permits|BlockedSubmitters|OutcomeCounters|SegmentedQueue|IdleWorkers|PoolTimer)")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.(Engine|Job)")
                .check(CORE);
    }
}
