package io.workerpool.spring.advice;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ResolvableType;

/** A method's parameter types, with the variables that the bean's class or its {@code @Bean} method binds. */
final class DeclaredTypes {

    private final Class<?> beanClass;
    private final ResolvableType beanType;

    private DeclaredTypes(Class<?> beanClass, ResolvableType beanType) {
        this.beanClass = beanClass;
        this.beanType = beanType;
    }

    static List<Type> of(PooledMethod pooled, String bean, ConfigurableListableBeanFactory beans) {
        ResolvableType beanType = beans.containsBeanDefinition(bean)
                ? beans.getMergedBeanDefinition(bean).getResolvableType()
                : ResolvableType.NONE;
        return Stream.of(pooled.method().getGenericParameterTypes())
                .map(new DeclaredTypes(pooled.beanClass(), beanType)::resolve)
                .toList();
    }

    /** Spring's resolver alone leaves a variable in {@code T[]} and in {@code ? extends T}. */
    private Type resolve(Type type) {
        if (type instanceof WildcardType wildcard) {
            return resolve(wildcard.getUpperBounds()[0]);
        }
        if (type instanceof GenericArrayType array) {
            Type component = resolve(array.getGenericComponentType());
            return component instanceof Class<?> plain ? plain.arrayType() : (GenericArrayType) () -> component;
        }
        if (type instanceof ParameterizedType generic) {
            ResolvableType[] arguments = Stream.of(generic.getActualTypeArguments())
                    .map(argument -> ResolvableType.forType(resolve(argument)))
                    .toArray(ResolvableType[]::new);
            return ResolvableType.forClassWithGenerics((Class<?>) generic.getRawType(), arguments)
                    .getType();
        }
        // A lazy bean is known by its declared type, and the class of Handler<Order> says nothing of Order.
        if (type instanceof TypeVariable<?> variable
                && variable.getGenericDeclaration() instanceof Class<?> owner
                && ResolvableType.forClass(beanClass).as(owner).hasUnresolvableGenerics()) {
            ResolvableType declared = beanType.as(owner);
            if (declared.hasGenerics() && !declared.hasUnresolvableGenerics()) {
                return spelledOut(declared.getGeneric(
                                List.of(owner.getTypeParameters()).indexOf(variable)))
                        .getType();
            }
        }
        return GenericTypeResolver.resolveType(type, beanClass);
    }

    /** A {@code ResolvableType} knows what its variables stand for, but its {@code getType()} does not. */
    private static ResolvableType spelledOut(ResolvableType type) {
        if (!type.hasGenerics() || type.hasUnresolvableGenerics()) {
            return ResolvableType.forClass(type.toClass());
        }
        return ResolvableType.forClassWithGenerics(
                type.toClass(),
                Stream.of(type.getGenerics()).map(DeclaredTypes::spelledOut).toArray(ResolvableType[]::new));
    }
}
