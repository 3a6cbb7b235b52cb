package io.workerpool.spring.advice;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ResolvableType;

/** A method's parameter types, with the variables that the bean's class binds. */
final class DeclaredTypes {

    private DeclaredTypes() {}

    static List<Type> of(PooledMethod pooled) {
        return Stream.of(pooled.method().getGenericParameterTypes())
                .map(type -> resolve(type, pooled.beanClass()))
                .toList();
    }

    /** Spring's resolver alone leaves a variable in {@code T[]} and in {@code ? extends T}. */
    private static Type resolve(Type type, Class<?> beanClass) {
        if (type instanceof WildcardType wildcard) {
            return resolve(wildcard.getUpperBounds()[0], beanClass);
        }
        if (type instanceof GenericArrayType array) {
            Type component = resolve(array.getGenericComponentType(), beanClass);
            return component instanceof Class<?> plain ? plain.arrayType() : (GenericArrayType) () -> component;
        }
        if (type instanceof ParameterizedType generic) {
            ResolvableType[] arguments = Stream.of(generic.getActualTypeArguments())
                    .map(argument -> ResolvableType.forType(resolve(argument, beanClass)))
                    .toArray(ResolvableType[]::new);
            return ResolvableType.forClassWithGenerics((Class<?>) generic.getRawType(), arguments)
                    .getType();
        }
        return GenericTypeResolver.resolveType(type, beanClass);
    }
}
