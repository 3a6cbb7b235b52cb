package io.workerpool.spring.endpoint;

import java.security.Principal;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import org.springframework.util.MimeTypeUtils;

/** The operations on one pool over HTTP, and the live page. */
@EndpointWebExtension(endpoint = PoolsEndpoint.class)
final class WebOperations {

    private static final String FAILED = "failed";

    private final PoolsEndpoint endpoint;

    WebOperations(PoolsEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Describes the pool and its running tasks. */
    @ReadOperation
    public WebEndpointResponse<?> pool(@Selector String name, Fields fields) {
        WebEndpointResponse<?> pool = answer(() -> {
            checkPath(fields, name);
            return endpoint.describe(name);
        });
        return pool.getStatus() == WebEndpointResponse.STATUS_NOT_FOUND && name.equals(LivePage.FOLDER)
                ? LivePage.signpost()
                : pool;
    }

    /** Resizes, pauses or resumes the pool. */
    @WriteOperation
    public WebEndpointResponse<?> change(@Selector String name, Fields fields, SecurityContext security) {
        return answer(() -> {
            checkPath(fields, name);
            return endpoint.change(name, fields.toChange(), sourceOf(security));
        });
    }

    /**
     * Serves {@code {name}/failed}, and the live page's {@code live/{file}}. An operation's path can have no fixed part,
     * so the two share one.
     */
    @ReadOperation(produces = "*/*")
    public WebEndpointResponse<?> part(@Selector String name, @Selector String part, Fields fields) {
        if (!part.equals(FAILED)) {
            return LivePage.serve(name, part);
        }
        WebEndpointResponse<?> page = answer(() -> {
            checkPath(fields, name, part);
            Fields.Page wanted = fields.toPage();
            return endpoint.failedCalls(name, wanted.after(), wanted.size());
        });
        return new WebEndpointResponse<>(page.getBody(), page.getStatus(), MimeTypeUtils.APPLICATION_JSON);
    }

    /** Gives the call at {@code {name}/failed/{id}} its attempts anew. */
    @WriteOperation
    public WebEndpointResponse<?> retry(
            @Selector String name,
            @Selector String part,
            @Selector String id,
            Fields fields,
            SecurityContext security) {
        return answer(() -> {
            checkCallRequest(fields, name, part, id);
            return endpoint.retry(name, id, sourceOf(security));
        });
    }

    /** Deletes the call at {@code {name}/failed/{id}}. */
    @DeleteOperation
    public WebEndpointResponse<?> delete(
            @Selector String name,
            @Selector String part,
            @Selector String id,
            Fields fields,
            SecurityContext security) {
        return answer(() -> {
            checkCallRequest(fields, name, part, id);
            return endpoint.delete(name, id, sourceOf(security));
        });
    }

    /** A security rule sees only the path, so each pool has one path, and nothing else can choose the pool. */
    private void checkPath(Fields fields, String... selectors) {
        fields.requireFromPath(selectors);
        endpoint.requireExactName(selectors[0]);
    }

    private void checkCallRequest(Fields fields, String name, String part, String id) {
        checkPath(fields, name, part, id);
        if (!part.equals(FAILED)) {
            throw Refusal.notFound("A failed call is at {pool}/" + FAILED + "/{id}");
        }
        fields.requireNone();
    }

    private static String sourceOf(SecurityContext security) {
        Principal principal = security.getPrincipal();
        return principal == null ? "over HTTP" : "over HTTP by '" + principal.getName() + "'";
    }

    private static WebEndpointResponse<?> answer(Supplier<Map<String, Object>> operation) {
        try {
            return new WebEndpointResponse<>(operation.get());
        } catch (Refusal refusal) {
            return explain(refusal);
        }
    }

    // Boot's error page leaves the reason out unless the application opts in.
    private static WebEndpointResponse<?> explain(Refusal refusal) {
        return new WebEndpointResponse<>(
                OperationResponseBody.of(Map.of("error", refusal.getReason())), refusal.status());
    }
}
