package io.workerpool.spring.endpoint;

import io.workerpool.Pool;
import io.workerpool.spring.contract.DurableMethod;
import io.workerpool.spring.contract.StoredCalls;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Describes the stored calls of a pool's durable methods. The live page reads these keys. */
final class DurableReport {

    private DurableReport() {}

    static List<Map<String, Object>> of(Pool pool, StoredCalls calls) {
        return calls.methodsOf(pool).stream()
                .sorted(Comparator.comparing(DurableMethod::storedName))
                .map(method -> describe(method, calls.figuresOf(method)))
                .toList();
    }

    private static Map<String, Object> describe(DurableMethod method, Optional<StoredCalls.Figures> counted) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("name", method.storedName());
        entry.put("method", method.displayName());
        entry.put("known", counted.isPresent());
        counted.ifPresent(figures -> {
            entry.put("backlog", figures.backlog());
            entry.put("oldestSeconds", figures.oldestSeconds());
            entry.put("failed", figures.failed());
            entry.put("exact", figures.exact());
        });
        return entry;
    }
}
