package io.workerpool.spring.advice;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Finds the method that a call reaches, behind the bridges that compilers generate. */
final class Bridges {

    private Bridges() {}

    /**
     * For an inherited default method that overrides a generic one, Kotlin generates an erased and a specific method,
     * and marks both as bridges. Spring then cannot get from the first to the second.
     */
    static Method implementationOf(Method called, Class<?> beanClass) {
        Method method = AopUtils.getMostSpecificMethod(called, beanClass);
        if (!method.isBridge()) {
            return method;
        }
        return ClassUtils.getAllInterfacesForClassAsSet(beanClass).stream()
                .flatMap(Bridges::methodsOf)
                .filter(declared -> !declared.isBridge() && haveOneSignature(declared, method))
                .map(declared -> ClassUtils.getMethodIfAvailable(
                        beanClass, declared.getName(), boundParameterTypes(declared, beanClass)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(method);
    }

    private static Stream<Method> methodsOf(Class<?> type) {
        return Stream.concat(
                Stream.of(type.getDeclaredMethods()),
                Stream.of(type.getInterfaces()).flatMap(Bridges::methodsOf));
    }

    private static boolean haveOneSignature(Method one, Method other) {
        return one.getName().equals(other.getName())
                && Arrays.equals(one.getParameterTypes(), other.getParameterTypes());
    }

    private static Class<?>[] boundParameterTypes(Method method, Class<?> beanClass) {
        return IntStream.range(0, method.getParameterCount())
                .mapToObj(position -> ResolvableType.forMethodParameter(method, position, beanClass)
                        .toClass())
                .toArray(Class<?>[]::new);
    }
}
