package io.workerpool.spring.advice;

import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.util.ClassUtils;

/** Recognizes an object that a test has put in place of a bean. It has the bean's annotations, but not its code. */
final class Mocks {

    private static final String MOCKITO = "org.mockito.Mockito";

    private Mocks() {}

    /**
     * Returns whether the name stands for a singleton that has no proxy. {@code @MockitoBean} and {@code @TestBean}
     * register such a one. Where it replaces a scoped proxy, the target's definition stays behind, unused.
     */
    static boolean isUnproxiedSingleton(ConfigurableListableBeanFactory beans, String name) {
        Object singleton = beans.getSingleton(
                ScopedProxyUtils.isScopedTarget(name) ? ScopedProxyUtils.getOriginalBeanName(name) : name);
        return singleton != null && !(singleton instanceof FactoryBean) && !AopUtils.isAopProxy(singleton);
    }

    /** Returns whether a {@code @Bean} method or a supplier returned a Mockito mock that is not a spy. */
    static boolean isMockFromFactory(ConfigurableListableBeanFactory beans, String name, Object bean) {
        // Asking Mockito starts its agent, so it is not asked about a bean that Spring has constructed.
        ClassLoader loader = bean.getClass().getClassLoader();
        if (!isFromFactory(beans, name) || !ClassUtils.isPresent(MOCKITO, loader)) {
            return false;
        }
        try {
            var mockingDetails = ClassUtils.forName(MOCKITO, loader).getMethod("mockingDetails", Object.class);
            Object details = mockingDetails.invoke(null, bean);
            Class<?> type = mockingDetails.getReturnType();
            return (boolean) type.getMethod("isMock").invoke(details)
                    && !(boolean) type.getMethod("isSpy").invoke(details);
        } catch (ReflectiveOperationException | LinkageError unusable) {
            // A Mockito that cannot start has made no mock.
            return false;
        }
    }

    private static boolean isFromFactory(ConfigurableListableBeanFactory beans, String name) {
        return beans.containsBeanDefinition(name)
                && beans.getBeanDefinition(name) instanceof AbstractBeanDefinition definition
                && (definition.getFactoryMethodName() != null || definition.getInstanceSupplier() != null);
    }
}
