package io.workerpool.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Gives a {@link CommitMark} to each transaction that a manager bean begins. */
final class CommitWatch implements TransactionExecutionListener, BeanPostProcessor {

    private static final CommitWatch INSTANCE = new CommitWatch();

    private CommitWatch() {}

    /** Takes later managers as they come. Asking for one now could close a cycle through the bean being created. */
    static void start(ConfigurableListableBeanFactory beans) {
        beans.addBeanPostProcessor(INSTANCE);
        BeanFactory level = beans;
        while (level instanceof ConfigurableListableBeanFactory factory) {
            for (String name : factory.getBeanNamesForType(ConfigurableTransactionManager.class, false, false)) {
                if (factory.containsSingleton(name)) {
                    watch(factory.getBean(name, ConfigurableTransactionManager.class));
                }
            }
            level = factory.getParentBeanFactory();
        }
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ConfigurableTransactionManager manager) {
            watch(manager);
        }
        return bean;
    }

    /** Replaces the manager's list, since another thread may be going through it. */
    private static void watch(ConfigurableTransactionManager manager) {
        var listeners = new CopyOnWriteArrayList<>(manager.getTransactionExecutionListeners());
        if (listeners.addIfAbsent(INSTANCE)) {
            manager.setTransactionExecutionListeners(listeners);
        }
    }

    @Override
    public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
        if (failure == null && execution instanceof DefaultTransactionStatus status && status.isNewSynchronization()) {
            registerSynchronization(new CommitMark(status));
        }
    }

    /** Spring calls this, or the next, once all the transaction's callbacks and listeners have run. */
    @Override
    public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
        CommitMark.forget(execution);
    }

    @Override
    public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
        CommitMark.forget(execution);
    }
}
