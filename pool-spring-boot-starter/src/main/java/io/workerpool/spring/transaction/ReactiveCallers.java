package io.workerpool.spring.transaction;

import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.util.function.SingletonSupplier;

/**
 * Refuses a call that may be part of a reactive transaction. That lives in the subscriber's context, which a plain
 * method cannot reach. All that shows is that the application has such transactions, and that a pipeline is calling.
 */
final class ReactiveCallers {

    private final Supplier<Boolean> hasManager;

    ReactiveCallers(ListableBeanFactory beans) {
        this.hasManager = SingletonSupplier.of(() -> BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
                                beans, ReactiveTransactionManager.class, true, false)
                        .length
                > 0);
    }

    void refuseCaller() {
        if (hasManager.get()
                && StackWalker.getInstance().walk(frames -> frames.anyMatch(ReactiveCallers::isPipeline))) {
            throw new IllegalStateException("The call was refused: it comes from a reactive pipeline, and a reactive"
                    + " transaction cannot be followed. Once that has committed, call a @PooledAsync method that has"
                    + " neither afterCommit nor durable");
        }
    }

    private static boolean isPipeline(StackWalker.StackFrame frame) {
        String type = frame.getClassName();
        return type.startsWith("reactor.core.publisher.") || type.startsWith("kotlin.coroutines.");
    }
}
