package io.workerpool.spring.endpoint;

import io.workerpool.Pool;
import io.workerpool.spring.contract.StoredCalls;
import io.workerpool.spring.contract.WaitTimes;
import io.workerpool.spring.settings.ConfiguredPools;
import io.workerpool.spring.settings.Durations;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Describes a pool's state, settings and counts. The live page reads these keys. */
final class PoolReport {

    private final ConfiguredPools configured;
    private final @Nullable WaitTimes waitTimes;
    private final @Nullable StoredCalls storedCalls;

    PoolReport(ConfiguredPools configured, @Nullable WaitTimes waitTimes, @Nullable StoredCalls storedCalls) {
        this.configured = configured;
        this.waitTimes = waitTimes;
        this.storedCalls = storedCalls;
    }

    Map<String, Object> of(Pool pool) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("name", pool.name());
        report.put("state", stateOf(pool));
        report.put("settings", settingsOf(pool));
        report.put("stats", pool.stats());
        // Boot leaves a null out of its JSON, but writes an empty reference as null.
        report.put("wait", new AtomicReference<>(waitOf(pool)));
        if (storedCalls != null && !storedCalls.methodsOf(pool).isEmpty()) {
            report.put("durable", DurableReport.of(pool, storedCalls));
        }
        return report;
    }

    private static String stateOf(Pool pool) {
        if (pool.isShutdown()) {
            return pool.isTerminated() ? "terminated" : "closing";
        }
        return pool.isPaused() ? "paused" : "running";
    }

    private Map<String, Object> settingsOf(Pool pool) {
        Map<String, Object> settings = new LinkedHashMap<>(pool.settings());
        settings.putAll(configured.starterSettings(pool));
        settings.replaceAll((key, value) -> asConfigured(value));
        return settings;
    }

    private static Object asConfigured(Object value) {
        if (value instanceof Duration duration) {
            return Durations.print(duration);
        }
        return value instanceof Enum<?> choice ? choice.name().toLowerCase(Locale.ROOT) : value;
    }

    private WaitTimes.@Nullable Total waitOf(Pool pool) {
        return waitTimes == null ? null : waitTimes.of(pool).orElse(null);
    }
}
