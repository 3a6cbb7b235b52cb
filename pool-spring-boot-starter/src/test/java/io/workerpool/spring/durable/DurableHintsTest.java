package io.workerpool.spring.durable;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class DurableHintsTest {

    @Test
    void theProxyOfALentConnectionIsHinted() throws SQLException {
        RuntimeHints hints = new RuntimeHints();
        new DurableHints().registerHints(hints, getClass().getClassLoader());

        try (Connection lent = new ImpatientDataSource(
                        new DriverManagerDataSource("jdbc:h2:mem:"), Duration.ofSeconds(3))
                .getConnection()) {
            assertThat(RuntimeHintsPredicates.proxies()
                            .forInterfaces(lent.getClass().getInterfaces()))
                    .accepts(hints);
        }
    }
}
