package io.workerpool.internal;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * An atomic long with a cache line to itself, so that submitters and workers do not slow each other by writing
 * neighbouring fields. The JVM lays a superclass's fields out first, hence the three classes.
 *
 * <p>Here and in the other classes that workers use, a field updater stands in for a {@code VarHandle}. Each call site
 * of those allocates when it first runs, which may be halfway through a step and with a full heap.
 */
@SuppressWarnings("unused")
final class PaddedLong extends PaddedValue {

    private static final AtomicLongFieldUpdater<PaddedValue> VALUE =
            AtomicLongFieldUpdater.newUpdater(PaddedValue.class, "value");

    private long after1, after2, after3, after4, after5, after6, after7, after8;

    long get() {
        return value;
    }

    void setRelease(long next) {
        VALUE.lazySet(this, next);
    }

    boolean compareAndSet(long expected, long next) {
        return VALUE.compareAndSet(this, expected, next);
    }

    void increment() {
        VALUE.getAndIncrement(this);
    }

    /** Returns the value before. */
    long changeBits(long set, long clear) {
        long before;
        do {
            before = value;
        } while (!compareAndSet(before, (before | set) & ~clear));
        return before;
    }
}

@SuppressWarnings("unused")
abstract class Padding {
    private long before1, before2, before3, before4, before5, before6, before7, before8;
}

abstract class PaddedValue extends Padding {
    volatile long value;
}
