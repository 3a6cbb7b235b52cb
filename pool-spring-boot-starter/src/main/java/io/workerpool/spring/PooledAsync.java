package io.workerpool.spring;

import io.workerpool.Priority;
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
 * <p>On a class or an interface it covers that type's public instance methods, except {@code Object}'s and those of
 * Spring's callback interfaces, such as {@code InitializingBean}, {@code Lifecycle}, {@code Ordered} and the {@code
 * Aware} ones. Of an {@code ApplicationListener}'s methods it covers only {@code onApplicationEvent}. A method's own
 * annotation wins.
 *
 * <p>A bean's call to its own pooled method would bypass Spring's proxy, so it stops the start. Two such calls are
 * allowed: {@code super.m()} from its override, and a call from a pooled method to one that names the same pool and
 * sets no other attribute.
 *
 * <p>An attribute overrides that one setting of the pool. Text attributes may hold {@code ${...}}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface PooledAsync {

    /** The default of {@link #attempts}, which leaves the number to the pool. */
    int INHERITED = Integer.MIN_VALUE;

    /**
     * The pool's name. Empty means the pool {@code default}, or the only pool.
     *
     * @return the pool's name, or empty
     */
    String value() default "";

    /**
     * A SpEL expression over the arguments, such as {@code #order.id} or {@code #p0}, or a constant such as {@code
     * 'report'}. Calls with equal keys run one at a time and in order, across all methods of the pool. It is evaluated
     * at the call, where a null key throws {@link IllegalArgumentException}.
     *
     * @return the expression, or empty for no key
     */
    String key() default "";

    /**
     * The most calls with an equal {@link #key} that run at once.
     *
     * @return the limit for each key
     */
    int keyLimit() default 1;

    /**
     * Which waiting calls start first. A key's order comes before priority.
     *
     * @return the calls' level
     */
    Priority priority() default Priority.NORMAL;

    /**
     * The longest wait for the first start, such as {@code 5s}. {@code 0} or {@code none} lifts the pool's limit.
     *
     * @return the limit, or empty for the pool's
     */
    String queueTimeout() default "";

    /**
     * The longest single attempt, which is then interrupted. {@code 0} or {@code none} lifts the pool's limit.
     *
     * @return the limit, or empty for the pool's
     */
    String runTimeout() default "";

    /**
     * The most attempts in all, so 1 means no retry. The delays, and which failures are retried, are the pool's.
     *
     * @return the number, or {@link #INHERITED}
     */
    int attempts() default INHERITED;

    /**
     * Holds the call until every transaction around it has committed. After a rollback it never runs, and its future is
     * cancelled. The transaction waits for room before it commits, and a refusal rolls it back. With no transaction the
     * call is handed over at once, and a refusal goes to the future or the failure handler. Waiting for the future inside the transaction throws {@link IllegalStateException}.
     *
     * @return whether calls wait for the commit
     */
    boolean afterCommit() default false;

    /**
     * Stores each call under this name in the application's database, in the caller's transaction. It then runs at
     * least once, on whichever instance has room. The method returns {@code void}, has no {@link #key}, {@link
     * #priority} or {@link #queueTimeout}, and can ask for its {@link DurableCall}. The name must stay the same for as
     * long as calls are stored under it.
     *
     * @return the stored name, or empty if calls are not stored
     */
    String durable() default "";
}
