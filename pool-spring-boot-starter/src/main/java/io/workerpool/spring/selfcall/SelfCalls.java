package io.workerpool.spring.selfcall;

import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Function;

/**
 * What the class files say about a bean.
 *
 * @param found the calls of its own pooled methods, without {@code super.m()} from the override of {@code m}
 * @param unread the classes and methods that could not be searched, each with the reason
 */
public record SelfCalls(List<SelfCall> found, List<String> unread) {

    /** Searches a bean's class. The function gives the pooled methods of that class, or of one of its supertypes. */
    public static SelfCalls in(Class<?> beanClass, Function<Class<?>, List<Method>> pooledMethods) {
        ClassFiles files = new ClassFiles(beanClass.getClassLoader());
        BeanClass bean = new BeanClass(beanClass, pooledMethods, files);
        // Nothing is certain about a bean with an unread supertype or class, which may override any method.
        List<SelfCall> found = files.unread().isEmpty() ? new CallSearch(bean, files).run() : List.of();
        return new SelfCalls(found, files.unread());
    }
}
