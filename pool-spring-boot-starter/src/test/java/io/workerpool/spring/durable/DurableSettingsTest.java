package io.workerpool.spring.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.jayway.jsonpath.JsonPath;
import io.workerpool.spring.support.PoolSetupException;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.mock.env.MockEnvironment;

class DurableSettingsTest {

    private static final DurableSettings DEFAULTS = DurableSettings.read(new MockEnvironment());

    @Test
    void theStatedDefaultsAreTheRealOnes() throws IOException {
        List<Map<String, Object>> stated = JsonPath.read(
                new File("src/main/resources/META-INF/spring-configuration-metadata.json"),
                "$.properties[?(@.name =~ /pool.durable.*/)]");
        MockEnvironment environment = new MockEnvironment();
        stated.forEach(key -> environment.setProperty(
                (String) key.get("name"), key.get("defaultValue").toString()));

        assertThat(stated).hasSize(4);
        assertThat(DurableSettings.read(environment)).isEqualTo(DEFAULTS);
    }

    @Test
    void valuesMayBePlaceholdersOrEmpty() {
        MockEnvironment environment = new MockEnvironment()
                .withProperty("pool.durable.createTable", "False")
                .withProperty("pool.durable.max_payload", "${size:2kb}")
                .withProperty("pool.durable.poll-interval", "${unset:}")
                .withProperty("pool.durable.heartbeat", "PT1M");

        assertThat(DurableSettings.read(environment))
                .isEqualTo(new DurableSettings(false, 2048, DEFAULTS.pollInterval(), Duration.ofMinutes(1)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"POOL_DURABLE_POLL_INTERVAL", "POOL_DURABLE_POLLINTERVAL", "pool.durable.poll-interval"})
    void aVariableOverridesAFile(String name) {
        MockEnvironment environment = withVariable(name, "3s").withProperty("pool.durable.poll-interval", "2s");

        assertThat(DurableSettings.read(environment).pollInterval()).hasSeconds(3);
    }

    @ParameterizedTest
    @CsvSource({
        "create-table, maybe, true or false",
        "max-payload, 2048, with a unit",
        "max-payload, +2048, with a unit",
        "max-payload, 1023B, 1KB to 256MB",
        "max-payload, 257MB, 1KB to 256MB",
        "max-payload, 9999999999999TB, 1KB to 256MB",
        "max-payload, large, 1KB to 256MB",
        "poll-interval, 30, with a unit",
        "poll-interval, none, 10ms to 1d",
        "heartbeat, 9ms, 10ms to 1d",
        "heartbeat, -1s, 10ms to 1d",
        "heartbeat, 25h, 10ms to 1d",
        "hartbeat, 1s, 'create-table, max-payload, poll-interval, heartbeat'",
        "heartbeat.interval, 1s, is not a setting"
    })
    void aMistakeIsNamedWithItsRemedy(String key, String value, String remedy) {
        assertThatThrownBy(() -> DurableSettings.read(new MockEnvironment().withProperty("pool.durable." + key, value)))
                .isInstanceOf(PoolSetupException.class)
                .hasMessageContainingAll("pool.durable." + key, remedy);
    }

    @Test
    void aMisspeltVariableIsNamed() {
        assertThatThrownBy(() -> DurableSettings.read(withVariable("POOL_DURABLE_CREATE_TABLES", "false")))
                .isInstanceOf(PoolSetupException.class)
                .hasMessageContainingAll("POOL_DURABLE_CREATE_TABLES", "create-table");
    }

    private static MockEnvironment withVariable(String name, String value) {
        MockEnvironment environment = new MockEnvironment();
        environment
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource(
                        StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, Map.of(name, value)));
        return environment;
    }
}
