package io.workerpool.spring.contract;

import org.jspecify.annotations.Nullable;

/** Keeps calls in the database and runs them, for code that must load without the libraries that do so. */
public interface DurableStore {

    /** Gets the database ready. Throws a {@link PoolSetupException} if something is missing. */
    void open();

    /** Stores a call, in this thread's transaction if it has one. */
    void store(DurableMethod method, @Nullable Object[] arguments);

    /** Runs the method's stored calls for as long as the application runs. */
    void serve(DurableMethod method);
}
