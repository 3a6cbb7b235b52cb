package io.workerpool.spring.endpoint;

import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;

/** A request that is not carried out, with the reason and the HTTP status for it. */
final class Refusal extends InvalidEndpointRequestException {

    private static final long serialVersionUID = 1;

    private final int status;

    private Refusal(int status, String reason) {
        super(reason, reason);
        this.status = status;
    }

    static Refusal badRequest(String reason) {
        return new Refusal(400, reason);
    }

    static Refusal forbidden(String reason) {
        return new Refusal(403, reason);
    }

    static Refusal notFound(String reason) {
        return new Refusal(404, reason);
    }

    static Refusal unavailable(String reason) {
        return new Refusal(503, reason);
    }

    int status() {
        return status;
    }
}
