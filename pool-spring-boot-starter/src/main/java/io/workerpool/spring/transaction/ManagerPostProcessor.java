package io.workerpool.spring.transaction;

import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** Gives a {@link TransactionWatcher} to each transaction manager bean, those of parent contexts too. */
final class ManagerPostProcessor implements BeanPostProcessor, SmartInitializingSingleton {

    private final ConfigurableListableBeanFactory beans;

    ManagerPostProcessor(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        watchExisting();
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        watch(bean);
        return bean;
    }

    /** For those that a factory bean has made, or whose listeners the application has set since. */
    @Override
    public void afterSingletonsInstantiated() {
        watchExisting();
    }

    private void watchExisting() {
        BeanFactory level = beans;
        while (level instanceof ConfigurableListableBeanFactory factory) {
            for (String name : factory.getBeanNamesForType(PlatformTransactionManager.class, false, false)) {
                if (factory.containsSingleton(name)) {
                    watch(factory.getBean(name));
                }
            }
            level = factory.getParentBeanFactory();
        }
    }

    private static void watch(@Nullable Object bean) {
        if (bean instanceof PlatformTransactionManager) {
            if (AopUtils.isAopProxy(bean)) {
                watch(AopProxyUtils.getSingletonTarget(bean));
            } else if (bean instanceof ConfigurableTransactionManager manager) {
                TransactionWatcher.watch(manager);
            }
        }
    }
}
