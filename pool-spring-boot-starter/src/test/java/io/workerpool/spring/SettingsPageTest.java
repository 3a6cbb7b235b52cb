package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds the tables of docs/settings.md against the configuration metadata. */
class SettingsPageTest {

    private static final Pattern HEADER = Pattern.compile("\\| under `(.+?)` \\| default \\|.*");
    private static final Pattern ROW = Pattern.compile("\\| `(.+?)` \\| (.+?) \\|.*");

    /** A default that is no plain value, or that depends on something, is in the description. */
    private static final Pattern DESCRIBED_DEFAULT = Pattern.compile("The default is ([^.]+)\\.");

    /** The defaults that a description gives in other words than the page. */
    private static final Map<String, String> PARAPHRASES = Map.of(
            "By default there is no limit", "none",
            "The default, 0 or none, is no limit", "none",
            "The default, none, is no limit", "none",
            "The default is 1, which means no retry, or 10 for durable calls", "1, or 10 for durable calls",
            "Virtual needs Java 21, where it is the default if spring.threads.virtual.enabled is true",
                    "platform, or virtual on Java 21 or later if spring.threads.virtual.enabled is true");

    @Test
    void thePageAndTheMetadataHaveTheSameKeysAndDefaults() throws IOException {
        assertThat(defaultsOnThePage()).containsExactlyInAnyOrderEntriesOf(defaultsInTheMetadata());
    }

    private static Map<String, String> defaultsOnThePage() throws IOException {
        Map<String, String> defaults = new LinkedHashMap<>();
        String prefix = null;
        for (String line : Files.readAllLines(Path.of("../docs/settings.md"))) {
            Matcher header = HEADER.matcher(line);
            Matcher row = ROW.matcher(line);
            if (header.matches()) {
                prefix = header.group(1);
            } else if (line.isBlank()) {
                prefix = null;
            } else if (prefix != null && row.matches()) {
                String key = prefix + "." + row.group(1);
                assertThat(defaults.put(key, row.group(2).replace("`", "")))
                        .as("an earlier row for %s", key)
                        .isNull();
            }
        }
        return defaults;
    }

    private static Map<String, String> defaultsInTheMetadata() throws IOException {
        List<Map<String, Object>> properties = JsonPath.read(
                Path.of("src/main/resources/META-INF/spring-configuration-metadata.json")
                        .toFile(),
                "$.properties");
        Map<String, String> defaults = new LinkedHashMap<>();
        properties.forEach(property -> defaults.put((String) property.get("name"), defaultOf(property)));
        assertThat(defaults.remove("pool.instances"))
                .as("the map of pools, whose keys are those of pool.defaults")
                .isNotNull();
        return defaults;
    }

    private static String defaultOf(Map<String, Object> property) {
        if (property.containsKey("defaultValue")) {
            return property.get("defaultValue").toString();
        }
        String description = (String) property.get("description");
        Matcher described = DESCRIBED_DEFAULT.matcher(description);
        return PARAPHRASES.entrySet().stream()
                .filter(paraphrase -> description.contains(paraphrase.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseGet(() -> described.find() ? described.group(1) : "not stated");
    }
}
