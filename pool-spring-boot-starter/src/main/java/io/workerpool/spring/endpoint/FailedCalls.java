package io.workerpool.spring.endpoint;

import io.workerpool.Pool;
import io.workerpool.spring.contract.StoredCalls;
import io.workerpool.spring.contract.StoredCalls.FailedCall;
import io.workerpool.spring.support.Printable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedRuntimeException;

/** Lists, retries and deletes the durable calls of one pool that have failed for good. */
final class FailedCalls {

    static final int USUAL_PAGE = 20;

    private static final Log LOG = LogFactory.getLog(FailedCalls.class);

    private static final int LARGEST_PAGE = 200;
    private static final int LONGEST_ID = 100;

    private final Pool pool;
    private final StoredCalls calls;

    FailedCalls(Pool pool, @Nullable StoredCalls calls) {
        if (calls == null || calls.methodsOf(pool).isEmpty()) {
            throw Refusal.notFound(Printable.of("Pool '" + pool.name() + "' has no durable methods"));
        }
        this.pool = pool;
        this.calls = calls;
    }

    Map<String, Object> page(String after, int size) {
        if (size < 1 || size > LARGEST_PAGE) {
            throw Refusal.badRequest("size must be from 1 to " + LARGEST_PAGE + ", but was " + size);
        }
        if (!couldBeStored(after)) {
            throw Refusal.badRequest("after must be the id of a call");
        }
        List<FailedCall> found = read(after, size + 1);
        Map<String, Object> page = new LinkedHashMap<>();
        page.put("calls", found.stream().limit(size).map(FailedCalls::describe).toList());
        if (found.size() > size) {
            page.put("next", found.get(size - 1).id());
        }
        return page;
    }

    Map<String, Object> retry(String id, String source) {
        return change(id, calls::retry, "retried", source);
    }

    Map<String, Object> delete(String id, String source) {
        return change(id, calls::delete, "deleted", source);
    }

    private Map<String, Object> change(String id, BiPredicate<Pool, String> write, String done, String source) {
        // A read gives up soon on a database that is away. A write cannot, since it might still take effect.
        read("", 1);
        if (!couldBeStored(id) || !ask(() -> write.test(pool, id), "The call may or may not have been " + done)) {
            throw Refusal.notFound(Printable.of("Pool '" + pool.name() + "' has no failed call '" + id + "'"));
        }
        LOG.info(Printable.of("The failed call " + id + " of pool '" + pool.name() + "' was " + done + " " + source));
        return Map.of(done, id);
    }

    private List<FailedCall> read(String after, int most) {
        return ask(() -> calls.failedCalls(pool, after, most), "The failed calls cannot be reached");
    }

    private static <T> T ask(Supplier<T> database, String consequence) {
        try {
            return database.get();
        } catch (NestedRuntimeException failure) {
            // A driver's message can hold the database's address and user, so only the log gets it.
            LOG.warn(Printable.of(consequence + ": " + failure.getMostSpecificCause()));
            throw Refusal.unavailable(consequence + ", because the database is not available ("
                    + failure.getClass().getSimpleName() + ")");
        }
    }

    /** A database would answer anything else with an error, as if it were at fault. */
    private static boolean couldBeStored(String id) {
        return id.length() <= LONGEST_ID && id.indexOf('\0') < 0;
    }

    private static Map<String, Object> describe(FailedCall call) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("id", call.id());
        entry.put("durable", call.durable());
        entry.put("attempts", call.attempts());
        if (call.failedAt() != null) {
            entry.put("failedAt", call.failedAt().toString());
        }
        if (call.error() != null) {
            entry.put("error", call.error());
        }
        return entry;
    }
}
