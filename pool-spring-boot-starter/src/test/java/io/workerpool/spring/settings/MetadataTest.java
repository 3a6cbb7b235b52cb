package io.workerpool.spring.settings;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import io.workerpool.Threads;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.util.ClassUtils;

/** Holds what IDEs are told against the settings that are read. */
class MetadataTest {

    @Test
    void everySettingIsDescribedWithItsType() throws IOException {
        List<String> expected = keysAndTypes(PoolSettings.class, "");
        assertThat(expected).hasSameSizeAs(Setting.values());
        expected.add("pool.instances java.util.Map<java.lang.String," + PoolSettings.class.getName() + ">");
        expected.add("pool.durable.create-table java.lang.Boolean");
        expected.add("pool.durable.max-payload org.springframework.util.unit.DataSize");
        expected.add("pool.durable.poll-interval java.time.Duration");
        expected.add("pool.durable.heartbeat java.time.Duration");
        expected.add("management.endpoint.pools.access " + Access.class.getName());

        assertThat(properties())
                .allSatisfy(property ->
                        assertThat((String) property.get("description")).endsWith("."))
                .extracting(property -> property.get("name") + " " + property.get("type"))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void theStatedDefaultsAreTheRealOnes() throws IOException {
        MockEnvironment stated = new MockEnvironment().withProperty("pool.defaults.rate-limit.starts", "none");
        properties().stream()
                .filter(property -> property.containsKey("defaultValue"))
                .forEach(property -> stated.setProperty(
                        (String) property.get("name"),
                        property.get("defaultValue").toString()));

        assertThat(stated.containsProperty("pool.defaults.queue-capacity")).isTrue();
        assertThat(new SettingsReader(stated).settingsOf("any")).isEqualTo(PoolSettings.builtIn(Threads.PLATFORM));
    }

    private static List<String> keysAndTypes(Class<?> group, String prefix) {
        List<String> found = new ArrayList<>();
        for (RecordComponent component : group.getRecordComponents()) {
            Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(component.getType());
            if (type.isRecord()) {
                found.addAll(keysAndTypes(type, component.getName()));
            } else {
                Setting setting =
                        Setting.spelt(List.of(prefix, component.getName())).orElseThrow();
                found.add("pool.defaults." + setting.key() + " " + type.getName());
            }
        }
        return found;
    }

    private static List<Map<String, Object>> properties() throws IOException {
        return JsonPath.read(
                Path.of("src/main/resources/META-INF/spring-configuration-metadata.json")
                        .toFile(),
                "$.properties");
    }
}
