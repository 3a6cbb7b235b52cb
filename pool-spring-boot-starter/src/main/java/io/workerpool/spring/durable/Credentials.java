package io.workerpool.spring.durable;

import io.workerpool.spring.support.NamedTypes;
import org.jspecify.annotations.Nullable;

/** Keeps Spring Security's objects out of the table. */
final class Credentials {

    private static final NamedTypes TYPES = new NamedTypes(
            "org.springframework.security.core.Authentication",
            "org.springframework.security.core.CredentialsContainer",
            "org.springframework.security.core.context.SecurityContext",
            "org.springframework.security.core.userdetails.UserDetails");

    /** An argument holds credentials. */
    static final class Found extends RuntimeException {

        private static final long serialVersionUID = 1;

        private Found(Class<?> type) {
            super(type.getName());
        }
    }

    private Credentials() {}

    static void refuse(@Nullable Object value) {
        if (value != null && TYPES.includes(value)) {
            throw new Found(value.getClass());
        }
    }
}
