package io.workerpool.spring.advice;

import io.workerpool.Pool;
import io.workerpool.Submitter;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Where one method's calls go.
 *
 * @param method the method's name, as pools and traces show it
 * @param view the pool with every attribute applied but the key, which differs from call to call
 * @param setsTimeout whether an attribute sets a timeout
 */
record Route(
        String method, Pool pool, Submitter view, @Nullable KeyExpression key, int keyLimit, boolean setsTimeout) {

    /** Called at the call, since the arguments may have changed by the time of a commit. */
    Submitter submitterFor(MethodInvocation call) {
        return key == null ? view : view.withKey(key.evaluate(call.getArguments()), keyLimit);
    }
}
