package io.workerpool.spring.context;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Tells Spring AOT of the classes whose presence decides what is carried. */
final class ContextHints implements RuntimeHintsRegistrar {

    static final String MDC = "org.slf4j.MDC";
    static final String SECURITY = "org.springframework.security.core.context.SecurityContextHolder";
    static final String OPEN_TELEMETRY = "io.opentelemetry.context.Context";

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.reflection()
                .registerTypeIfPresent(loader, MDC)
                .registerTypeIfPresent(loader, SECURITY)
                .registerTypeIfPresent(loader, OPEN_TELEMETRY);
    }
}
