package io.workerpool.spring.context;

import java.util.Set;
import java.util.stream.Stream;

/** Objects that are valid only until their request or transaction ends, and so must not go with a task. */
final class LiveObjects {

    // By name, since the libraries are optional.
    private static final Set<String> TYPES = Set.of(
            "jakarta.servlet.ServletRequest",
            "jakarta.servlet.ServletResponse",
            "org.springframework.web.context.request.RequestAttributes",
            "org.springframework.web.server.ServerWebExchange",
            "org.springframework.transaction.TransactionExecution",
            "org.springframework.transaction.support.ResourceHolder");

    private static final ClassValue<Boolean> IS_LIVE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return TYPES.contains(type.getName())
                    || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                            .anyMatch(this::get);
        }
    };

    private LiveObjects() {}

    static boolean includes(Object value) {
        return IS_LIVE.get(value.getClass());
    }
}
