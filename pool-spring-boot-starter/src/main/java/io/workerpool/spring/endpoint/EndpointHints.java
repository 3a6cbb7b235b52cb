package io.workerpool.spring.endpoint;

import io.workerpool.PoolStats;
import io.workerpool.spring.contract.StoredCalls;
import io.workerpool.spring.contract.WaitTimes;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Tells Spring AOT of the live page's files, and of the records that the operations' maps hide from it. */
final class EndpointHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        LivePage.paths().forEach(hints.resources()::registerPattern);
        new BindingReflectionHintsRegistrar()
                .registerReflectionHints(
                        hints.reflection(),
                        PoolStats.class,
                        WaitTimes.Total.class,
                        StoredCalls.Figures.class,
                        StoredCalls.FailedCall.class);
    }
}
