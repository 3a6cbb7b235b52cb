package io.workerpool;

/** A {@link Task}, runnable or callable that says what it is, where a pool would otherwise show its class. */
public interface NamedTask {

    /** {@return a name for logs and {@link Pool#runningTasks}} Any thread may call it, so it must be quick and safe. */
    String name();
}
