package io.workerpool.internal.support;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * An atomic long with a cache line to itself, so that submitters and workers do not slow each other by writing
 * neighbouring fields. The JVM lays a superclass's fields out first, hence the three classes.
 */
@SuppressWarnings("unused")
public final class PaddedLong extends PaddedValue {

    private static final VarHandle VALUE =
            Handles.field(MethodHandles.lookup(), PaddedValue.class, "value", long.class);

    private long after1, after2, after3, after4, after5, after6, after7, after8;

    public long get() {
        return value;
    }

    public void setRelease(long next) {
        VALUE.setRelease(this, next);
    }

    public boolean compareAndSet(long expected, long next) {
        return VALUE.compareAndSet(this, expected, next);
    }

    /** Returns the value before. */
    public long setBits(long bits) {
        return (long) VALUE.getAndBitwiseOr(this, bits);
    }

    /** Returns the value before. */
    public long clearBits(long bits) {
        return (long) VALUE.getAndBitwiseAnd(this, ~bits);
    }
}

@SuppressWarnings("unused")
abstract class Padding {
    private long before1, before2, before3, before4, before5, before6, before7, before8;
}

abstract class PaddedValue extends Padding {
    volatile long value;
}
