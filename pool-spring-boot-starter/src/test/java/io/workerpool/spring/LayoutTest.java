package io.workerpool.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {

    private static final String API = "io.workerpool.spring";

    private static final JavaClasses STARTER = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(API);

    @Test
    void eachConcernHasOnePackageAndLeansOnlyOnTheSharedOnes() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("api")
                .definedBy(API)
                .layer("config")
                .definedBy(API + ".config")
                .layer("settings")
                .definedBy(API + ".settings")
                .layer("support")
                .definedBy(API + ".support")
                .layer("contract")
                .definedBy(API + ".contract")
                .layer("advice")
                .definedBy(API + ".advice")
                .layer("metrics")
                .definedBy(API + ".metrics")
                .layer("context")
                .definedBy(API + ".context")
                .layer("reactor")
                .definedBy(API + ".reactor")
                .layer("transaction")
                .definedBy(API + ".transaction")
                .layer("endpoint")
                .definedBy(API + ".endpoint")
                .layer("refresh")
                .definedBy(API + ".refresh")
                .layer("durable")
                .definedBy(API + ".durable")
                .layer("selfcall")
                .definedBy(API + ".selfcall")
                .whereLayer("selfcall")
                .mayOnlyBeAccessedByLayers("advice")
                .whereLayer("selfcall")
                .mayNotAccessAnyLayer()
                .whereLayer("durable")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("refresh")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("endpoint")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("context")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("reactor")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("transaction")
                .mayOnlyBeAccessedByLayers("durable")
                .whereLayer("contract")
                .mayNotAccessAnyLayer()
                .whereLayer("support")
                .mayNotAccessAnyLayer()
                .whereLayer("settings")
                .mayOnlyAccessLayers("support")
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("advice")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("metrics")
                .mayNotBeAccessedByAnyLayer()
                .check(STARTER);
    }

    @Test
    void onlyTheCoresPublicPackageAndKnownLibrariesAreUsed() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.workerpool",
                        "io.workerpool.spi",
                        "jakarta.annotation.security",
                        "jakarta.persistence",
                        "org.hibernate..",
                        API + "..",
                        "java..",
                        "javax.sql..",
                        "jakarta.servlet..",
                        "com.github.kagkarlsson..",
                        "com.fasterxml.jackson..",
                        "tools.jackson..",
                        "org.jspecify..",
                        "org.aopalliance..",
                        "org.springframework..",
                        "org.apache.commons.logging..",
                        "org.objectweb.asm..",
                        "io.opentelemetry..",
                        "reactor..",
                        "io.micrometer..")
                .check(STARTER);
    }

    @ParameterizedTest
    @CsvSource({
        "io.micrometer.core, metrics",
        "io.micrometer.context, context",
        "io.micrometer.tracing, context",
        "org.springframework.security.core, context",
        "org.springframework.security.access, advice",
        "org.springframework.transaction, transaction durable",
        "org.springframework.orm, transaction",
        "org.hibernate, transaction",
        "org.objectweb.asm, selfcall",
        "io.opentelemetry, context",
        "org.springframework.web, endpoint",
        "jakarta.servlet, endpoint",
        "org.springframework.cloud, refresh",
        "com.github.kagkarlsson, durable",
        "org.springframework.jdbc, transaction durable",
        "com.fasterxml.jackson, durable",
        "tools.jackson, durable",
        "org.springframework.boot.actuate, endpoint",
        "reactor, reactor endpoint"
    })
    void eachOptionalLibraryIsKnownOnlyToItsOwnPackages(String library, String concerns) {
        noClasses()
                .that()
                .resideOutsideOfPackages(Stream.of(concerns.split(" "))
                        .map(concern -> API + "." + concern)
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library + "..")
                .check(STARTER);
    }
}
