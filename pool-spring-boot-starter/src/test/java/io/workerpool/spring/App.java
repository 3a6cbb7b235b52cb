package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.workerpool.spring.advice.PooledAsyncAutoConfiguration;
import io.workerpool.spring.config.PoolAutoConfiguration;
import io.workerpool.spring.metrics.PoolMetricsAutoConfiguration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.support.SpringFactoriesLoader;

/** Starts a real Boot application, with only the starter and AOP configured unless a test asks for more. */
final class App {

    @ImportAutoConfiguration({
        AopAutoConfiguration.class,
        PoolAutoConfiguration.class,
        PooledAsyncAutoConfiguration.class,
        PoolMetricsAutoConfiguration.class
    })
    static class StarterOnly {}

    // Boot 3 would set up web security on seeing the library that the tests need for method security.
    @EnableAutoConfiguration(
            excludeName = {"org.springframework.boot.autoconfigure.security.servlet.SecurityAutoConfiguration"})
    static class Everything {}

    private final SpringApplication application;
    private final StandardEnvironment environment = new StandardEnvironment();
    private final Map<String, Object> variables = new HashMap<>();
    private final List<String> arguments = new ArrayList<>();

    private App(Class<?> configuration, Class<?>[] beans) {
        application = new SpringApplication(configuration);
        application.addPrimarySources(List.of(beans));
        application.setBannerMode(Banner.Mode.OFF);
        application.setWebApplicationType(WebApplicationType.NONE);
        application.setRegisterShutdownHook(false);
        application.setEnvironment(environment);
    }

    static App of(Class<?>... beans) {
        return new App(StarterOnly.class, beans);
    }

    static App fullyConfigured(Class<?>... beans) {
        return new App(Everything.class, beans);
    }

    App with(String... properties) {
        for (String property : properties) {
            arguments.add("--" + property);
        }
        return this;
    }

    App withVariables(String... assignments) {
        for (String assignment : assignments) {
            String[] sides = assignment.split("=", 2);
            variables.put(sides[0], sides[1]);
        }
        return this;
    }

    App withSource(PropertySource<?> source) {
        environment.getPropertySources().addLast(source);
        return this;
    }

    App withWebServer() {
        application.setWebApplicationType(WebApplicationType.SERVLET);
        return with("server.address=127.0.0.1", "server.port=0");
    }

    ConfigurableApplicationContext start() {
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));
        return application.run(arguments.toArray(String[]::new));
    }

    /** Expects the start to fail, and returns the description and action that Boot shows for it. */
    String failure() {
        Throwable failure = catchThrowable(() -> start().close());
        assertThat(failure).as("the failure to start").isNotNull();
        FailureAnalysis analysis =
                SpringFactoriesLoader.forDefaultResourceLocation()
                        .load(FailureAnalyzer.class, (type, name, needsArguments) -> {})
                        .stream()
                        .filter(analyzer -> analyzer.getClass().getName().startsWith("io.workerpool"))
                        .map(analyzer -> analyzer.analyze(failure))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow(() -> new AssertionError("The failure was not analysed", failure));
        return analysis.getDescription() + " " + analysis.getAction();
    }
}
