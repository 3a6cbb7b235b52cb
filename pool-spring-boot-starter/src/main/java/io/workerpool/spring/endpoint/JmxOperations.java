package io.workerpool.spring.endpoint;

import io.workerpool.spring.config.Change;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.jmx.annotation.EndpointJmxExtension;

/** The operations on one pool over JMX. Each change has its own, since a console cannot leave a parameter out. */
@EndpointJmxExtension(endpoint = PoolsEndpoint.class)
final class JmxOperations {

    private static final String SOURCE = "over JMX";

    private final PoolsEndpoint endpoint;

    JmxOperations(PoolsEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Describes the pool and its running tasks. */
    @ReadOperation
    public Map<String, Object> pool(String name) {
        return endpoint.describe(name);
    }

    /** Sets both sizes. */
    @WriteOperation
    public Map<String, Object> resize(String name, int capacity, int queueCapacity) {
        return endpoint.change(name, new Change(capacity, queueCapacity, null), SOURCE);
    }

    /** Pauses the pool. */
    @WriteOperation
    public Map<String, Object> pause(String name) {
        return endpoint.change(name, new Change(null, null, true), SOURCE);
    }

    /** Ends a pause. */
    @WriteOperation
    public Map<String, Object> resume(String name) {
        return endpoint.change(name, new Change(null, null, false), SOURCE);
    }

    /** Lists up to {@code size} failed durable calls whose ids follow {@code after}, which is empty at first. */
    @ReadOperation
    public Map<String, Object> failedCalls(String name, String after, int size) {
        return endpoint.failedCalls(name, after, size);
    }

    /** Gives a failed call its attempts anew. */
    @WriteOperation
    public Map<String, Object> retryCall(String name, String id) {
        return endpoint.retry(name, id, SOURCE);
    }

    /** Deletes a failed call. */
    @DeleteOperation
    public Map<String, Object> deleteCall(String name, String id) {
        return endpoint.delete(name, id, SOURCE);
    }
}
