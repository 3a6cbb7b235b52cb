package io.workerpool.spring.advice;

import java.lang.reflect.Method;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.util.ClassUtils;

/** Recognizes an object that a test has put in place of a bean. It has the bean's annotations, but not its code. */
final class Mocks {

    private static final String MOCKITO = "org.mockito.Mockito";
    private static final boolean HAS_MOCKITO = ClassUtils.isPresent(MOCKITO, Mocks.class.getClassLoader());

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

    /** Returns whether Mockito is present and the bean comes from a {@code @Bean} method, a supplier or a factory. */
    static boolean canBeMock(ConfigurableListableBeanFactory beans, String name) {
        return HAS_MOCKITO
                && beans.containsBeanDefinition(name)
                && beans.getBeanDefinition(name) instanceof AbstractBeanDefinition definition
                && (definition.getFactoryMethodName() != null
                        || definition.getInstanceSupplier() != null
                        || beans.isFactoryBean(name));
    }

    /** Returns whether Spring was given a Mockito mock for this bean. A spy runs the real code, and is no mock here. */
    static boolean isMock(ConfigurableListableBeanFactory beans, String name, Object bean) {
        // Asking Mockito starts its agent, so it is not asked about a bean that Spring has constructed.
        if (!canBeMock(beans, name)) {
            return false;
        }
        try {
            Method mockingDetails = Class.forName(MOCKITO).getMethod("mockingDetails", Object.class);
            Object details = mockingDetails.invoke(null, bean);
            Class<?> type = mockingDetails.getReturnType();
            return (boolean) type.getMethod("isMock").invoke(details)
                    && !(boolean) type.getMethod("isSpy").invoke(details);
        } catch (ReflectiveOperationException | LinkageError unusable) {
            // A Mockito that cannot start has made no mock.
            return false;
        }
    }
}
