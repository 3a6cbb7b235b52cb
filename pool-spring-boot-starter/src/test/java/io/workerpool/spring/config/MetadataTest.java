package io.workerpool.spring.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.util.ClassUtils;

/** Holds what IDEs are told against the settings that are read. */
class MetadataTest {

    @Test
    void everySettingIsDescribedWithItsType() throws IOException {
        RecordComponent[] components = PoolSettings.class.getRecordComponents();
        assertThat(components).hasSameSizeAs(Setting.values());
        List<String> expected = new ArrayList<>();
        for (RecordComponent component : components) {
            Setting setting = Setting.spelt(List.of(component.getName())).orElseThrow();
            expected.add("pool.defaults." + setting.key() + " "
                    + ClassUtils.resolvePrimitiveIfNecessary(component.getType())
                            .getName());
        }
        expected.add("pool.instances java.util.Map<java.lang.String," + PoolSettings.class.getName() + ">");

        assertThat(properties())
                .allSatisfy(property ->
                        assertThat((String) property.get("description")).endsWith("."))
                .extracting(property -> property.get("name") + " " + property.get("type"))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void theStatedDefaultsAreTheRealOnes() throws IOException {
        MockEnvironment stated = new MockEnvironment();
        properties().stream()
                .filter(property -> property.containsKey("defaultValue"))
                .forEach(property -> stated.setProperty(
                        (String) property.get("name"),
                        property.get("defaultValue").toString()));

        assertThat(stated.containsProperty("pool.defaults.queue-capacity")).isTrue();
        assertThat(new SettingsReader(stated).settingsOf("any")).isEqualTo(PoolSettings.BUILT_IN);
    }

    private static List<Map<String, Object>> properties() throws IOException {
        return JsonPath.read(
                Path.of("src/main/resources/META-INF/spring-configuration-metadata.json")
                        .toFile(),
                "$.properties");
    }
}
