package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.Pool;
import io.workerpool.spring.config.PoolAutoConfiguration;
import io.workerpool.spring.refresh.PoolRefreshAutoConfiguration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cloud.autoconfigure.RefreshAutoConfiguration;
import org.springframework.cloud.context.environment.EnvironmentManager;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.ConfigurableEnvironment;

@ExtendWith(OutputCaptureExtension.class)
class RefreshTest {

    @ImportAutoConfiguration({RefreshAutoConfiguration.class, PoolRefreshAutoConfiguration.class})
    static class Refreshing {
        @Bean
        EnvironmentManager environmentManager(ConfigurableEnvironment environment) {
            return new EnvironmentManager(environment);
        }
    }

    static class OwnPool {
        @Bean
        Pool own() {
            return Pool.builder("own").capacity(2).queueCapacity(2).build();
        }
    }

    @TempDir
    Path folder;

    private ConfigurableApplicationContext context;

    @AfterEach
    void close() {
        if (context != null) {
            context.close();
        }
    }

    @Test
    void aLargerCapacityStartsWaitingWork(CapturedOutput log) throws Exception {
        start("instances: {mail: {capacity: 1, queue-capacity: 5}}");
        try (Gate gate = new Gate()) {
            pool("mail").addTask(gate::pass);
            var waiting = pool("mail").submit(() -> "ran");

            refresh("instances: {mail: {capacity: 2, queue-capacity: 9}}");

            assertThat(waiting.get(30, TimeUnit.SECONDS)).isEqualTo("ran");
        }
        assertThat(sizes("mail")).containsExactly(2, 9);
        assertThat(log)
                .contains("Pool 'mail' was changed by a configuration refresh: capacity from 1 to 2, queue-capacity"
                        + " from 5 to 9")
                .doesNotContain("restart");
    }

    @Test
    void defaultsReachTheConfiguredPoolsThatInheritThem() throws IOException {
        String instances = ", instances: {mail: {capacity: 1}, news: {queue-capacity: 1}}";
        start("defaults: {capacity: 3, queue-capacity: 4}" + instances, OwnPool.class);

        refresh("defaults: {capacity: 5, queue-capacity: 6}" + instances);

        assertThat(sizes("mail")).containsExactly(1, 6);
        assertThat(sizes("news")).containsExactly(5, 1);
        assertThat(sizes("own")).containsExactly(2, 2);
    }

    @Test
    void theImplicitPoolFollowsTheDefaults() throws IOException {
        start("defaults: {capacity: 3}");

        refresh("defaults: {capacity: 5}");

        assertThat(sizes("default")).containsExactly(5, 1000);
    }

    @Test
    void aRemovedKeyFallsBackToItsDefault() throws IOException {
        start("defaults: {capacity: 3}, instances: {mail: {capacity: 1, queue-capacity: 5, min-workers: 0}}");

        refresh("defaults: {capacity: 3}, instances: {mail: {min-workers: 0}}");

        assertThat(sizes("mail")).containsExactly(3, 1000);
    }

    @Test
    void aSizeFollowsItsPlaceholderAndComesBack() throws IOException {
        start("instances: {mail: {capacity: '${size:2}'}}");

        context.getBean(EnvironmentManager.class).setProperty("size", "7");
        assertThat(pool("mail").capacity()).isEqualTo(7);

        context.getBean(EnvironmentManager.class).reset();
        assertThat(pool("mail").capacity()).isEqualTo(2);
    }

    @Test
    void anOperatorsSizeStaysUntilThatSizeIsConfiguredAnew() throws IOException {
        start("instances: {mail: {capacity: 1, queue-capacity: 5}}");
        pool("mail").resize(20, 50);
        pool("mail").pause();

        refresh("instances: {mail: {capacity: 1, queue-capacity: 5}}, other: changed");
        assertThat(sizes("mail")).containsExactly(20, 50);

        refresh("instances: {mail: {capacity: 1, queue-capacity: 6}}");
        assertThat(sizes("mail")).containsExactly(20, 6);

        pool("mail").resize(20, 50);
        refresh("instances: {mail: {capacity: 1, queue-capacity: 6}}");
        assertThat(sizes("mail")).containsExactly(20, 50);
        assertThat(pool("mail").isPaused()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity: 0", "capacity: 2.5", "capacity: '${missing}'", "capcity: 3", "run-timeout: 30"})
    void aMistakeIsLoggedAndChangesNoPoolUntilItIsMended(String mistake, CapturedOutput log) throws IOException {
        start("instances: {mail: {capacity: 1}, news: {capacity: 1}}");

        refresh("instances: {mail: {capacity: 4}, news: {" + mistake + "}}");

        assertThat(log).contains("The refresh changed no pool", "pool.instances.news.", "pools.yml");
        assertThat(List.of(pool("mail").capacity(), pool("news").capacity())).containsOnly(1);

        refresh("instances: {mail: {capacity: 4}, news: {capacity: 4}}");

        assertThat(List.of(pool("mail").capacity(), pool("news").capacity())).containsOnly(4);
    }

    @Test
    void aCapacityBelowTheMinWorkersInForceIsRefused(CapturedOutput log) throws IOException {
        start("instances: {mail: {capacity: 4, min-workers: 3}}");

        refresh("instances: {mail: {capacity: 2, queue-capacity: 7, min-workers: 1}}");

        assertThat(sizes("mail")).containsExactly(4, 1000);
        assertThat(log).contains("at least the min-workers of 3, but was 2", "needs a restart to apply min-workers");
    }

    @Test
    void whatNeedsARestartIsNamed(CapturedOutput log) throws IOException {
        start("instances: {mail: {capacity: 1}, old: {capacity: 1}}", OwnPool.class);

        refresh("""
                defaults: {shutdown-timeout: 1s},
                  instances: {mail: {capacity: 2, submit-timeout: 1s, retry.attempts: 2}, new: {capacity: 1}}""");

        assertThat(log)
                .contains("Pool 'mail' needs a restart to apply submit-timeout, shutdown-timeout, retry.attempts")
                .contains("Pool 'own' needs a restart to apply shutdown-timeout")
                .contains("Pool 'new' is new in the configuration")
                .contains("Pool 'old' is no longer in the configuration");
        assertThat(pool("mail").capacity()).isEqualTo(2);
        assertThat(pool("old").isShutdown()).isFalse();
    }

    @Test
    void anotherSpellingIsTheSamePool(CapturedOutput log) throws IOException {
        start("instances: {order-events: {capacity: 1}}");

        refresh("instances: {orderEvents: {capacity: 2}}");

        assertThat(pool("order-events").capacity()).isEqualTo(2);
        assertThat(log).doesNotContain("restart");
    }

    @Test
    void springCloudIsOptional() {
        new ApplicationContextRunner()
                .withClassLoader(new FilteredClassLoader("org.springframework.cloud"))
                .withConfiguration(
                        AutoConfigurations.of(PoolAutoConfiguration.class, PoolRefreshAutoConfiguration.class))
                .run(without -> assertThat(without).hasSingleBean(Pool.class).doesNotHaveBean("workerPoolRefresher"));
    }

    private void start(String settings, Class<?>... beans) throws IOException {
        context = App.of(Refreshing.class)
                .and(beans)
                .with(
                        "spring.config.location=" + write(settings).toUri(),
                        "logging.level.io.workerpool.spring.config.Steering=info")
                .start();
    }

    private void refresh(String settings) throws IOException {
        write(settings);
        context.getBean(ContextRefresher.class).refresh();
    }

    private Path write(String settings) throws IOException {
        return Files.writeString(folder.resolve("pools.yml"), "pool: {" + settings + "}");
    }

    private Pool pool(String name) {
        return context.getBean(Pools.class).get(name);
    }

    private List<Integer> sizes(String name) {
        return List.of(pool(name).capacity(), pool(name).queueCapacity());
    }
}
