package io.workerpool.spring.contract;

import io.workerpool.Pool;
import io.workerpool.Retry;
import io.workerpool.Submitter;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method whose calls are stored, as the advice describes it to the store. */
public interface DurableMethod {

    /** One attempt at a stored call. */
    interface Attempt {

        /** Runs the method on this thread, through the advice that belongs on the worker. */
        void run(@Nullable Object[] arguments) throws Exception;
    }

    /** Returns the name under which its calls are stored. It holds no character that SQL would need quoted. */
    String storedName();

    /** Returns its class and name, for people. */
    String displayName();

    Pool pool();

    /** Returns the pool with the annotation's run timeout. */
    Submitter view();

    Retry retry();

    List<Type> parameterTypes();

    /** Called when a call has been claimed. {@code number} counts its attempts from 1. */
    Attempt startWaiting(int number);

    /** Tells the failure handlers of a call that has failed for good. */
    void reportFailed(Throwable failure, @Nullable Object[] arguments);
}
