package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoolBuilderTest {

    private final PoolBuilder builder = Pool.builder("mail");

    @Test
    void defaultsAreThoseOfTheDocumentation() {
        try (Pool pool = builder.build()) {
            assertThat(pool.name()).isEqualTo("mail");
            assertThat(pool.capacity())
                    .isEqualTo(Math.max(8, Runtime.getRuntime().availableProcessors()));
            assertThat(pool.queueCapacity()).isEqualTo(1_000);
            assertThat(pool.runningWorkers()).isZero();
        }
    }

    @Test
    void unnamedPoolsAreNumbered() {
        try (Pool first = Pool.of(3, 10);
                Pool second = Pool.of(1, 0)) {
            assertThat(first.name()).matches("pool-[1-9][0-9]*").isNotEqualTo(second.name());
            assertThat(first.capacity()).isEqualTo(3);
            assertThat(first.queueCapacity()).isEqualTo(10);
        }
    }

    @Test
    void badValueIsRefusedOnTheSpotSayingWhatIsAllowed() {
        Duration negative = Duration.ofSeconds(-1);

        assertRefused(() -> builder.capacity(0), "capacity must be at least 1, but was 0");
        assertRefused(() -> builder.queueCapacity(-1), "queueCapacity must be at least 0, but was -1");
        assertRefused(() -> builder.minWorkers(-1), "minWorkers must be at least 0, but was -1");
        assertRefused(() -> builder.idleTimeout(negative), "idleTimeout must be zero or more, but was PT-1S");
        assertRefused(() -> builder.submitTimeout(negative), "submitTimeout must be zero or more, but was PT-1S");
    }

    @Test
    void moreMinWorkersThanCapacityFailsTheBuild() {
        builder.minWorkers(3).capacity(2);

        assertRefused(builder::build, "minWorkers must be at most the capacity of 2, but was 3");
    }

    private static void assertRefused(Runnable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessage(message + " (pool 'mail')");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "two\nlines"})
    void nameMustBePrintable(String name) {
        assertThatIllegalArgumentException().isThrownBy(() -> Pool.builder(name));
    }

    @Test
    void nullIsRefused() {
        assertThatNullPointerException().isThrownBy(() -> Pool.builder(null));
        assertThatNullPointerException().isThrownBy(() -> builder.idleTimeout(null));
        assertThatNullPointerException().isThrownBy(() -> builder.submitTimeout(null));
        assertThatNullPointerException().isThrownBy(() -> builder.onFailure(null));
        assertThatNullPointerException().isThrownBy(() -> builder.threadFactory(null));
    }
}
