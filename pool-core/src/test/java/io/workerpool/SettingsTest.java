package io.workerpool;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SettingsTest extends PoolFixture {

    @Test
    void limitsThatAreNotSetAreLeftOut() {
        assertThat(pool(2, 3).settings())
                .containsExactly(
                        entry("capacity", 2),
                        entry("queue-capacity", 3),
                        entry("min-workers", 0),
                        entry("idle-timeout", ofSeconds(60)),
                        entry("threads", Threads.PLATFORM),
                        entry("stuck-after", ofMinutes(5)),
                        entry("retry.attempts", 1),
                        entry("retry.delay", ofSeconds(1)),
                        entry("retry.max-delay", ofMinutes(1)));
    }

    @Test
    void showsWhatWasBuiltWithTheSizesInForce() {
        Pool pool = pool(
                2,
                3,
                builder -> builder.minWorkers(1)
                        .idleTimeout(ofSeconds(2))
                        .submitTimeout(Duration.ZERO)
                        .queueTimeout(ofSeconds(3))
                        .runTimeout(ofSeconds(4))
                        .stuckAfter(Duration.ZERO)
                        .retry(Retry.attempts(5).withBackoff(ofSeconds(6), ofSeconds(7)))
                        .rateLimit(8, ofSeconds(9)));

        pool.resize(10, 11);

        assertThat(pool.settings())
                .containsExactly(
                        entry("capacity", 10),
                        entry("queue-capacity", 11),
                        entry("min-workers", 1),
                        entry("idle-timeout", ofSeconds(2)),
                        entry("threads", Threads.PLATFORM),
                        entry("submit-timeout", Duration.ZERO),
                        entry("queue-timeout", ofSeconds(3)),
                        entry("run-timeout", ofSeconds(4)),
                        entry("retry.attempts", 5),
                        entry("retry.delay", ofSeconds(6)),
                        entry("retry.max-delay", ofSeconds(7)),
                        entry("rate-limit.starts", 8),
                        entry("rate-limit.period", ofSeconds(9)));
    }
}
