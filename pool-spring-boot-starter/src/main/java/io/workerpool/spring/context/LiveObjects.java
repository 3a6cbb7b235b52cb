package io.workerpool.spring.context;

import io.workerpool.spring.support.NamedTypes;

/** Objects that are valid only until their request or transaction ends, and so must not go with a task. */
final class LiveObjects {

    private static final NamedTypes TYPES = new NamedTypes(
            "jakarta.servlet.ServletRequest",
            "jakarta.servlet.ServletResponse",
            "org.springframework.web.context.request.RequestAttributes",
            "org.springframework.web.server.ServerWebExchange",
            "org.springframework.transaction.TransactionExecution",
            "org.springframework.transaction.support.ResourceHolder");

    private LiveObjects() {}

    static boolean includes(Object value) {
        return TYPES.includes(value);
    }
}
