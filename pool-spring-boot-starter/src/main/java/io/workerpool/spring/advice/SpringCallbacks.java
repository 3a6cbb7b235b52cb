package io.workerpool.spring.advice;

import java.lang.reflect.Method;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.Aware;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.context.ApplicationListener;
import org.springframework.context.Lifecycle;
import org.springframework.context.Phased;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.GenericApplicationListener;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;

/**
 * The methods through which Spring sets up, orders, starts and stops a bean, or asks a listener what it listens to.
 * Spring needs their result before it goes on, so an annotation on the type does not cover them.
 */
final class SpringCallbacks {

    private static final Set<Class<?>> INTERFACES = Set.of(
            ApplicationListener.class,
            SmartApplicationListener.class,
            GenericApplicationListener.class,
            Ordered.class,
            Phased.class,
            Lifecycle.class,
            SmartLifecycle.class,
            InitializingBean.class,
            DisposableBean.class);

    private SpringCallbacks() {}

    static boolean include(Method method, Class<?> beanClass) {
        // Handling the event is the work that a listener is annotated for.
        if (method.getName().equals("onApplicationEvent")) {
            return false;
        }
        return ClassUtils.getAllInterfacesForClassAsSet(beanClass).stream().anyMatch(type -> declares(type, method));
    }

    private static boolean declares(Class<?> type, Method method) {
        return (isCallbackInterface(type) && ClassUtils.hasMethod(type, method.getName(), method.getParameterTypes()))
                || Stream.of(type.getInterfaces()).anyMatch(parent -> declares(parent, method));
    }

    private static boolean isCallbackInterface(Class<?> type) {
        return INTERFACES.contains(type)
                || (Aware.class.isAssignableFrom(type)
                        && type.getName().startsWith("org.springframework.")
                        && type.getName().endsWith("Aware"));
    }
}
