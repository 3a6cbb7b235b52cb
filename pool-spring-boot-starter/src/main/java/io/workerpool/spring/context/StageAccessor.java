package io.workerpool.spring.context;

import org.jspecify.annotations.Nullable;

/** An accessor whose {@code getValue()} does not say enough to give a thread its own state back after a stage. */
interface StageAccessor<V> {

    /** Sets the value, or hides the thread's if there is none, and returns what undoes that. */
    Runnable replace(@Nullable V value);
}
