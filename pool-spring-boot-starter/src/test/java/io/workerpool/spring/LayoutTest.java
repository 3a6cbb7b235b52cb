package io.workerpool.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class LayoutTest {

    private static final String API = "io.workerpool.spring";

    private static final JavaClasses STARTER = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(API);

    @Test
    void eachConcernHasOnePackageAndLeansOnlyOnTheApiAndTheConfiguration() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("api")
                .definedBy(API)
                .layer("config")
                .definedBy(API + ".config")
                .layer("advice")
                .definedBy(API + ".advice")
                .layer("metrics")
                .definedBy(API + ".metrics")
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("advice")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("metrics")
                .mayNotBeAccessedByAnyLayer()
                .check(STARTER);
    }

    @Test
    void onlyTheCoresPublicPackageAndRequiredLibrariesAreUsed() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.workerpool",
                        API + "..",
                        "java..",
                        "org.jspecify..",
                        "org.aopalliance..",
                        "org.springframework..",
                        "io.micrometer..")
                .check(STARTER);
    }

    @Test
    void onlyTheMetricsPackageKnowsMicrometer() {
        noClasses()
                .that()
                .resideOutsideOfPackage(API + ".metrics")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.micrometer.core..")
                .check(STARTER);
    }
}
