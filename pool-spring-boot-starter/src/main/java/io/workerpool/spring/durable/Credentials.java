package io.workerpool.spring.durable;

import io.workerpool.spring.support.CredentialTypes;
import org.jspecify.annotations.Nullable;

/** Keeps Spring Security's objects out of the table. */
final class Credentials {

    /** An argument holds credentials. */
    static final class Found extends RuntimeException {

        private static final long serialVersionUID = 1;

        private Found(Class<?> type) {
            super(type.getName());
        }
    }

    private Credentials() {}

    static void refuse(@Nullable Object value) {
        if (value != null && CredentialTypes.include(value.getClass())) {
            throw new Found(value.getClass());
        }
    }
}
