package io.workerpool.spring.settings;

import io.workerpool.spring.support.PoolSetupException;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.env.Environment;

/** One key under {@code pool.defaults}, {@code pool.instances} or {@code pool.durable}, as the user wrote it. */
record Entry(ConfigurationProperty property) {

    static final ConfigurationPropertyName DEFAULTS = ConfigurationPropertyName.of("pool.defaults");
    static final ConfigurationPropertyName INSTANCES = ConfigurationPropertyName.of("pool.instances");
    static final ConfigurationPropertyName DURABLE = ConfigurationPropertyName.of("pool.durable");

    static boolean isOfAPool(ConfigurationPropertyName name) {
        return DEFAULTS.isAncestorOf(name) || INSTANCES.isAncestorOf(name);
    }

    boolean isDefault() {
        return DEFAULTS.isAncestorOf(property.getName());
    }

    /** Whether this is an environment variable, where an underscore may part two levels or two words. */
    boolean isVariable() {
        return !key().contains(".");
    }

    /** Whether the pools were written as a YAML list. */
    boolean isListItem() {
        return !isVariable() && property.getName().isNumericIndex(INSTANCES.getNumberOfElements());
    }

    /** Returns the key's parts after the first two. */
    List<String> words() {
        ConfigurationPropertyName name = property.getName();
        return IntStream.range(INSTANCES.getNumberOfElements(), name.getNumberOfElements())
                .mapToObj(index -> name.getElement(index, Form.ORIGINAL))
                .toList();
    }

    String text() {
        return YamlNumbers.asWritten(property.getValue(), property.getOrigin()).strip();
    }

    /** Returns the value with its placeholders filled in. */
    String resolvedText(Environment environment) {
        String text = text();
        if (!text.contains("${")) {
            return text;
        }
        try {
            return YamlNumbers.resolverOf(environment)
                    .resolveRequiredPlaceholders(text)
                    .strip();
        } catch (IllegalArgumentException unresolved) {
            throw new PoolSetupException(
                    "Setting " + describe() + " cannot be read: " + unresolved.getMessage() + ".",
                    "Define that property, or give the placeholder a default.");
        }
    }

    PoolSetupException invalid(String value, String allowed) {
        return new PoolSetupException(
                "Setting " + describe() + " cannot be '" + value + "'.", "Set it to " + allowed + ".");
    }

    /** Returns the key with its file and line. */
    String describe() {
        return "'" + key() + "' (" + property.getOrigin() + ")";
    }

    private String key() {
        return property.getOrigin() instanceof PropertySourceOrigin origin
                ? origin.getPropertyName()
                : property.getName().toString();
    }
}
