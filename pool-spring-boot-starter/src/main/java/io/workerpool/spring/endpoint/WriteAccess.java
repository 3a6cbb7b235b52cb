package io.workerpool.spring.endpoint;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/**
 * Decides whether the endpoint may change pools. Boot would also allow it for {@code access.default=unrestricted} and
 * the old {@code enabled} keys, which an application may have set long before it had pools.
 */
final class WriteAccess {

    static final String KEY = "management.endpoint." + PoolsEndpoint.ID + ".access";

    private WriteAccess() {}

    static boolean isGranted(Environment environment, @Nullable EndpointAccessResolver resolver) {
        return Binder.get(environment).bind(KEY, Access.class).orElse(Access.READ_ONLY) == Access.UNRESTRICTED
                && resolver != null
                && resolver.accessFor(EndpointId.of(PoolsEndpoint.ID), Access.READ_ONLY) == Access.UNRESTRICTED;
    }
}
