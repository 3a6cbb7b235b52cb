package io.workerpool.spring.settings;

import static java.util.stream.Collectors.joining;

import io.workerpool.spring.support.PoolSetupException;
import io.workerpool.spring.support.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a key under {@code pool.instances} means.
 *
 * @param pool the pool's name as this key spells it
 * @param setting null where the key only declares the pool, as {@code mail:} does
 */
record PoolKey(String pool, @Nullable Setting setting) {

    /**
     * Returns every way to read the key, at least one, with the shortest pool name first. Only a variable can have two:
     * {@code MAIL_QUEUE_CAPACITY} fits a pool {@code mail} and a pool {@code mail-queue}.
     */
    static List<PoolKey> readings(Entry entry) {
        if (entry.isListItem()) {
            throw notAMap(entry);
        }
        List<String> words = entry.words();
        int longestName = entry.isVariable() ? words.size() : 1;
        List<PoolKey> readings = new ArrayList<>();
        for (int split = 1; split <= longestName; split++) {
            String pool = String.join("-", words.subList(0, split));
            Setting.spelt(words.subList(split, words.size()))
                    .ifPresent(setting -> readings.add(new PoolKey(pool, setting)));
        }
        if (readings.isEmpty()) {
            if (words.size() > longestName || (words.size() > 1 && !entry.text().isEmpty())) {
                throw unknownSetting(entry);
            }
            if (!entry.text().isEmpty()) {
                throw notAMap(entry);
            }
            readings.add(new PoolKey(String.join("-", words), null));
        }
        checkName(readings.get(0).pool(), entry);
        return readings;
    }

    /** Returns the reading whose pool other keys have declared, or else the one with the shortest pool name. */
    static PoolKey of(Entry entry, Set<String> declaredPools) {
        List<PoolKey> readings = readings(entry);
        List<PoolKey> declared = readings.stream()
                .filter(reading -> declaredPools.contains(Names.uniform(reading.pool())))
                .toList();
        if (declared.size() > 1) {
            throw new PoolSetupException(
                    "Variable " + entry.describe() + " fits the pools "
                            + declared.stream()
                                    .map(key -> "'" + key.pool() + "'")
                                    .collect(joining(" and ")) + ".",
                    "Write the pool's name and the setting as one word each, as in"
                            + " POOL_INSTANCES_ORDEREVENTS_QUEUECAPACITY.");
        }
        return declared.isEmpty() ? readings.get(0) : declared.get(0);
    }

    static PoolSetupException unknownSetting(Entry entry) {
        return new PoolSetupException(
                "Key " + entry.describe() + " is not a setting of a pool.",
                "Correct or remove it. The settings are " + Setting.allKeys() + ".");
    }

    static PoolSetupException notAMap(Entry entry) {
        return new PoolSetupException(
                "Key " + entry.describe() + " has a value or a list where keys belong.",
                "Write pool.instances.<name>.<setting> or pool.defaults.<setting>. The settings are "
                        + Setting.allKeys() + ".");
    }

    // The name goes into thread names, log lines and meter tags.
    private static void checkName(String pool, Entry entry) {
        if (Names.uniform(pool).isEmpty() || !Printable.of(pool).equals(pool)) {
            throw new PoolSetupException(
                    "Key " + entry.describe() + " has no usable pool name.",
                    "Name the pool with letters, digits and dashes, such as order-events.");
        }
    }
}
