package io.workerpool.spring.durable;

import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps Spring Security's objects out of the table. It knows them by name, since that library may be absent. */
final class Credentials {

    private static final Set<String> TYPES = Set.of(
            "org.springframework.security.core.Authentication",
            "org.springframework.security.core.CredentialsContainer",
            "org.springframework.security.core.context.SecurityContext",
            "org.springframework.security.core.userdetails.UserDetails");

    private static final ClassValue<Boolean> HOLDS_CREDENTIALS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return TYPES.contains(type.getName())
                    || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                            .anyMatch(this::get);
        }
    };

    /** An argument holds credentials. */
    static final class Found extends RuntimeException {

        private static final long serialVersionUID = 1;

        private Found(Class<?> type) {
            super(type.getName());
        }
    }

    private Credentials() {}

    static void refuse(@Nullable Object value) {
        if (value != null && HOLDS_CREDENTIALS.get(value.getClass())) {
            throw new Found(value.getClass());
        }
    }
}
