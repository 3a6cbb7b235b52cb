package io.workerpool.spring.settings;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Our keys in each of the application's property sources, in Boot's order of precedence. */
final class SettingSources {

    private record Source(ConfigurationPropertySource properties, List<Entry> entries) {}

    private final List<Source> sources = new ArrayList<>();

    SettingSources(Environment environment) {
        for (ConfigurationPropertySource properties : ConfigurationPropertySources.get(environment)) {
            refuseValueAt(Entry.DEFAULTS, properties);
            refuseValueAt(Entry.INSTANCES, properties);
            List<Entry> entries = entriesOf(properties, Entry::isOfAPool).toList();
            sources.add(new Source(properties, entries));
        }
    }

    /** Returns the entries under {@code prefix}, strongest first. A source that cannot list is asked for the keys. */
    static List<Entry> entriesUnder(ConfigurationPropertyName prefix, List<String> keys, Environment environment) {
        List<Entry> entries = new ArrayList<>();
        for (ConfigurationPropertySource properties : ConfigurationPropertySources.get(environment)) {
            entriesOf(properties, prefix::isAncestorOf).forEach(entries::add);
            keys.stream()
                    .map(key -> properties.getConfigurationProperty(prefix.append(key)))
                    .filter(Objects::nonNull)
                    .forEach(property -> entries.add(new Entry(property)));
        }
        return entries;
    }

    /** Returns the entries, those of the strongest source first. */
    List<Entry> entries() {
        return sources.stream().flatMap(source -> source.entries().stream()).toList();
    }

    /**
     * Returns the strongest entry for each setting under {@code prefix}.
     *
     * @param settingOf tells which setting under that prefix an entry is, if any
     */
    Map<Setting, Entry> winners(String prefix, Function<Entry, @Nullable Setting> settingOf) {
        Map<Setting, Entry> winners = new EnumMap<>(Setting.class);
        Map<Setting, ConfigurationPropertyName> names = new EnumMap<>(Setting.class);
        for (Setting setting : Setting.values()) {
            names.put(setting, ConfigurationPropertyName.adapt(prefix + "." + setting.key(), '.'));
        }
        for (Source source : sources) {
            for (Entry entry : source.entries()) {
                Setting setting = settingOf.apply(entry);
                if (setting != null) {
                    winners.putIfAbsent(setting, entry);
                }
            }
            // A source that cannot list its keys, such as JNDI, still answers when asked for one.
            for (Setting setting : Setting.values()) {
                ConfigurationProperty property =
                        source.properties().getConfigurationProperty(requireNonNull(names.get(setting)));
                if (property != null) {
                    winners.putIfAbsent(setting, new Entry(property));
                }
            }
        }
        return winners;
    }

    private static Stream<Entry> entriesOf(
            ConfigurationPropertySource properties, Predicate<ConfigurationPropertyName> wanted) {
        return Stream.concat(
                        listed(properties, wanted),
                        dottedVariables(properties).filter(property -> wanted.test(property.getName())))
                .map(Entry::new);
    }

    private static Stream<ConfigurationProperty> listed(
            ConfigurationPropertySource properties, Predicate<ConfigurationPropertyName> wanted) {
        if (!(properties instanceof IterableConfigurationPropertySource names)) {
            return Stream.empty();
        }
        return names.stream()
                .filter(wanted)
                .map(properties::getConfigurationProperty)
                .filter(Objects::nonNull);
    }

    // Containers allow a variable named like a property, which Boot reads on request but lists as a single word.
    private static Stream<ConfigurationProperty> dottedVariables(ConfigurationPropertySource properties) {
        if (!(properties.getUnderlyingSource() instanceof SystemEnvironmentPropertySource variables)) {
            return Stream.empty();
        }
        return variables.getSource().entrySet().stream()
                .filter(variable -> variable.getKey().contains("."))
                .map(variable -> new ConfigurationProperty(
                        ConfigurationPropertyName.adapt(variable.getKey(), '.'),
                        variable.getValue(),
                        PropertySourceOrigin.get(variables, variable.getKey())));
    }

    private static void refuseValueAt(ConfigurationPropertyName name, ConfigurationPropertySource properties) {
        ConfigurationProperty property = properties.getConfigurationProperty(name);
        if (property == null) {
            return;
        }
        Entry entry = new Entry(property);
        // A variable POOL_INSTANCES may be the application's own.
        if (!entry.isVariable() && !entry.text().isEmpty()) {
            throw PoolKey.notAMap(entry);
        }
    }
}
