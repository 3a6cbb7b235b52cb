package io.workerpool.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a bean's method on a pool. The caller waits while the pool is full, and a refusal is thrown to it as a {@link
 * java.util.concurrent.RejectedExecutionException}.
 *
 * <p>The method returns {@code void}, {@code Future}, {@code CompletionStage} or {@code CompletableFuture}. The caller
 * gets the pool's own future, so {@code cancel(true)} interrupts the method. A failure of a {@code void} method is
 * logged, or goes to the {@link PooledFailureHandler}.
 *
 * <p>On a class or an interface it covers that type's public instance methods, except {@code Object}'s. A method's own
 * annotation wins. A call from a bean to itself does not pass through Spring's proxy, and is not pooled.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface PooledAsync {

    /** The pool's name, which may hold {@code ${...}}. Empty means the pool {@code default}, or the only pool. */
    String value() default "";

    /**
     * Holds the call until the caller's transaction commits. After a rollback it never runs, and its future is
     * cancelled. With no transaction it is handed over at once. A refusal is never thrown: it goes to the future or the
     * failure handler. Waiting for the future inside the transaction throws {@link IllegalStateException}.
     */
    boolean afterCommit() default false;
}
