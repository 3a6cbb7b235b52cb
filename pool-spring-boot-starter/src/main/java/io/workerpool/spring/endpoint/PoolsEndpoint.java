package io.workerpool.spring.endpoint;

import io.workerpool.Pool;
import io.workerpool.spring.Pools;
import io.workerpool.spring.config.Change;
import io.workerpool.spring.config.Steering;
import io.workerpool.spring.contract.StoredCalls;
import io.workerpool.spring.settings.Names;
import io.workerpool.spring.support.Printable;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/**
 * What the endpoint does, whether over the web or JMX. Each answer is an {@link OperationResponseBody}, which Boot
 * writes to the web without regard to the application's JSON settings. Over JMX it applies them.
 */
@Endpoint(id = PoolsEndpoint.ID, defaultAccess = Access.READ_ONLY)
final class PoolsEndpoint {

    static final String ID = "pools";

    private final Pools pools;
    private final PoolReport report;
    private final Steering steering;
    private final @Nullable StoredCalls storedCalls;
    private final boolean writable;

    PoolsEndpoint(
            Pools pools, PoolReport report, Steering steering, @Nullable StoredCalls storedCalls, boolean writable) {
        this.pools = pools;
        this.report = report;
        this.steering = steering;
        this.storedCalls = storedCalls;
        this.writable = writable;
    }

    /** Returns every pool's settings and counts. */
    @ReadOperation
    public Map<String, Object> pools() {
        Map<String, Object> answer = new LinkedHashMap<>();
        answer.put("writable", writable);
        answer.put("pools", pools.all().stream().map(report::of).toList());
        return OperationResponseBody.of(answer);
    }

    Map<String, Object> describe(String name) {
        Pool pool = find(name);
        Map<String, Object> answer = new LinkedHashMap<>(report.of(pool));
        answer.putAll(RunningReport.of(pool));
        return OperationResponseBody.of(answer);
    }

    Map<String, Object> change(String name, Change change, String source) {
        requireWritable();
        Pool pool = find(name);
        try {
            steering.apply(pool, change, source);
        } catch (IllegalArgumentException refused) {
            throw Refusal.badRequest(String.valueOf(refused.getMessage()));
        }
        return OperationResponseBody.of(report.of(pool));
    }

    Map<String, Object> failedCalls(String name, String after, int size) {
        return OperationResponseBody.of(failedCallsOf(name).page(after, size));
    }

    Map<String, Object> retry(String name, String id, String source) {
        requireWritable();
        return OperationResponseBody.of(failedCallsOf(name).retry(id, source));
    }

    Map<String, Object> delete(String name, String id, String source) {
        requireWritable();
        return OperationResponseBody.of(failedCallsOf(name).delete(id, source));
    }

    /** Refuses the other spellings by which {@link Pools} finds a pool. */
    void requireExactName(String name) {
        for (Pool pool : pools.all()) {
            if (Names.same(pool.name(), name) && !pool.name().equals(name)) {
                throw Refusal.badRequest(Printable.of("Spell the pool's name as '" + pool.name() + "'"));
            }
        }
    }

    private FailedCalls failedCallsOf(String name) {
        return new FailedCalls(find(name), storedCalls);
    }

    private Pool find(String name) {
        try {
            return pools.get(name);
        } catch (IllegalArgumentException unknown) {
            throw Refusal.notFound(String.valueOf(unknown.getMessage()));
        }
    }

    private void requireWritable() {
        if (!writable) {
            throw Refusal.forbidden("The endpoint is read-only. Writing needs " + WriteAccess.KEY + "=unrestricted");
        }
    }
}
