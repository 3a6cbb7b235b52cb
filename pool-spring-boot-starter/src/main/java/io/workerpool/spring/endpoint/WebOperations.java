package io.workerpool.spring.endpoint;

import java.security.Principal;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import org.springframework.core.io.Resource;

/** The operations on one pool over HTTP, and the live page. */
@EndpointWebExtension(endpoint = PoolsEndpoint.class)
public final class WebOperations {

    private final PoolsEndpoint endpoint;

    WebOperations(PoolsEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Describes the pool and its running tasks. */
    @ReadOperation
    public WebEndpointResponse<?> pool(@Selector String name) {
        try {
            return new WebEndpointResponse<>(endpoint.describe(endpoint.find(name)));
        } catch (Refusal refusal) {
            return name.equals(LivePage.FOLDER) ? LivePage.signpost() : explain(refusal);
        }
    }

    /** Resizes, pauses or resumes the pool. */
    @WriteOperation
    public WebEndpointResponse<?> change(@Selector String name, Fields fields, SecurityContext security) {
        Principal principal = security.getPrincipal();
        String source = principal == null ? "over HTTP" : "over HTTP by '" + principal.getName() + "'";
        try {
            return new WebEndpointResponse<>(endpoint.change(endpoint.find(name), fields.toChange(), source));
        } catch (Refusal refusal) {
            return explain(refusal);
        }
    }

    /** Serves a file of the live page. An operation's path can have no fixed part, so the folder is a selector. */
    @ReadOperation(produces = "*/*")
    public WebEndpointResponse<Resource> page(@Selector String folder, @Selector String file) {
        return LivePage.serve(folder, file);
    }

    // Boot's error page leaves the reason out unless the application opts in.
    private static WebEndpointResponse<?> explain(Refusal refusal) {
        return new WebEndpointResponse<>(
                OperationResponseBody.of(Map.of("error", refusal.getReason())), refusal.status());
    }
}
