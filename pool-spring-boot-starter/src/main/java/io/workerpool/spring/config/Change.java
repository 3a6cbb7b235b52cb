package io.workerpool.spring.config;

import org.jspecify.annotations.Nullable;

/** What to set on a running pool. Null leaves a value as it is. */
public record Change(
        @Nullable Integer capacity,
        @Nullable Integer queueCapacity,
        @Nullable Boolean paused) {}
