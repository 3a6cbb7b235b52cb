package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.workerpool.spring.advice.PooledAsyncAutoConfiguration;
import io.workerpool.spring.config.PoolAutoConfiguration;
import io.workerpool.spring.context.PoolContextAutoConfiguration;
import io.workerpool.spring.durable.PoolDurableAutoConfiguration;
import io.workerpool.spring.metrics.PoolMetricsAutoConfiguration;
import io.workerpool.spring.reactor.PoolReactorAutoConfiguration;
import io.workerpool.spring.transaction.PoolTransactionAutoConfiguration;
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
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.support.SpringFactoriesLoader;
import org.springframework.web.client.RestClient;

/** Starts a real Boot application, with only the starter and AOP configured unless a test asks for more. */
final class App {

    @ImportAutoConfiguration({
        AopAutoConfiguration.class,
        PoolAutoConfiguration.class,
        PooledAsyncAutoConfiguration.class,
        PoolMetricsAutoConfiguration.class,
        PoolContextAutoConfiguration.class,
        PoolReactorAutoConfiguration.class,
        PoolTransactionAutoConfiguration.class
    })
    static class StarterOnly {}

    @ImportAutoConfiguration(PoolDurableAutoConfiguration.class)
    static class Durable {}

    // Boot 3 would set up JPA, web security and tracing on seeing libraries that the tests set up themselves.
    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration",
                "org.springframework.boot.autoconfigure.security.servlet.SecurityAutoConfiguration",
                "org.springframework.boot.autoconfigure.security.reactive.ReactiveSecurityAutoConfiguration",
                "org.springframework.boot.actuate.autoconfigure.security.servlet.ManagementWebSecurityAutoConfiguration",
                "org.springframework.boot.actuate.autoconfigure.security.reactive.ReactiveManagementWebSecurityAutoConfiguration",
                "org.springframework.boot.actuate.autoconfigure.tracing.BraveAutoConfiguration",
                "org.springframework.boot.actuate.autoconfigure.tracing.NoopTracerAutoConfiguration",
                "org.springframework.boot.actuate.autoconfigure.tracing.MicrometerTracingAutoConfiguration"
            })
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

    /** With durable calls, Boot's data source and its transaction manager, for the database at that JDBC URL. */
    static App onDatabase(String url, Class<?>... beans) {
        return fullyConfigured(beans).with("spring.datasource.url=" + url);
    }

    /** With durable calls and no more of Boot, which is quicker. The test brings the data source. */
    static App durable(Class<?>... beans) {
        return of(beans).and(Durable.class);
    }

    static App fullyConfigured(Class<?>... beans) {
        return new App(Everything.class, beans);
    }

    App and(Class<?>... beans) {
        application.addPrimarySources(List.of(beans));
        return this;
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

    App withBean(String name, Object bean) {
        return withInitializer(context -> context.getBeanFactory().registerSingleton(name, bean));
    }

    App withInitializer(ApplicationContextInitializer<ConfigurableApplicationContext> initializer) {
        application.addInitializers(initializer);
        return this;
    }

    static String get(ConfigurableApplicationContext context, String path) {
        return RestClient.create()
                .get()
                .uri("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path)
                .header("Accept-Language", "de-CH")
                .retrieve()
                .body(String.class);
    }

    App withWebServer() {
        application.setWebApplicationType(WebApplicationType.SERVLET);
        return with("server.address=127.0.0.1", "server.port=0");
    }

    App withWebServer(WebApplicationType type) {
        withWebServer().application.setWebApplicationType(type);
        return this;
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
