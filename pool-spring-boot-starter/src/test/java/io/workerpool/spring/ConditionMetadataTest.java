package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.core.io.support.PropertiesLoaderUtils;

class ConditionMetadataTest {

    @Test
    void theListedClassConditionsAreThoseOfTheAnnotations() throws Exception {
        Properties annotated = new Properties();
        for (String name : ImportCandidates.load(AutoConfiguration.class, null)) {
            ConditionalOnClass condition = name.startsWith("io.workerpool")
                    ? Class.forName(name).getAnnotation(ConditionalOnClass.class)
                    : null;
            if (condition != null) {
                annotated.setProperty(
                        name + ".ConditionalOnClass",
                        Stream.of(condition.value()).map(Class::getName).collect(Collectors.joining(",")));
            }
        }
        Properties listed =
                PropertiesLoaderUtils.loadAllProperties("META-INF/spring-autoconfigure-metadata.properties");
        listed.keySet().removeIf(key -> !key.toString().startsWith("io.workerpool"));

        assertThat(listed).isNotEmpty().isEqualTo(annotated);
    }
}
