package io.workerpool.internal.support;

/** A pool's two numbers, which change together. */
public record Sizes(int capacity, int queueCapacity) {

    /** Returns the most unfinished tasks. */
    public long bound() {
        return (long) capacity + queueCapacity;
    }
}
