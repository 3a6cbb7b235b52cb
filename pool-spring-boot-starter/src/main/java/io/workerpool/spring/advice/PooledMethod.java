package io.workerpool.spring.advice;

import static java.util.stream.Collectors.joining;

import io.workerpool.spring.PooledAsync;
import io.workerpool.spring.support.PoolSetupException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * A method that {@link PooledAsync} covers.
 *
 * @param beanClass the bean's class as the user wrote it
 * @param method the implementation that a call reaches
 */
record PooledMethod(Class<?> beanClass, Method method, PooledAsync annotation) {

    static Optional<PooledMethod> find(Method called, Class<?> targetClass) {
        Class<?> beanClass = ClassUtils.getUserClass(targetClass);
        Method method = Bridges.implementationOf(called, beanClass);
        return Optional.ofNullable(AnnotatedElementUtils.findMergedAnnotation(method, PooledAsync.class))
                .or(() -> fromType(method, beanClass))
                .map(annotation -> new PooledMethod(beanClass, method, annotation));
    }

    /** Returns every covered method, including those that no proxy could intercept. */
    static List<PooledMethod> allOf(Class<?> targetClass) {
        Class<?> beanClass = ClassUtils.getUserClass(targetClass);
        try {
            return Candidates.include(beanClass) ? search(beanClass) : List.of();
        } catch (IllegalStateException | LinkageError missingLibrary) {
            // A lazy bean may name classes that are absent. That is no mistake for as long as nobody asks for it.
            return List.of();
        }
    }

    private static List<PooledMethod> search(Class<?> beanClass) {
        List<Class<?>> types = new ArrayList<>(ClassUtils.getAllInterfacesForClassAsSet(beanClass));
        types.add(beanClass);
        return types.stream()
                .flatMap(type -> Arrays.stream(
                        ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS)))
                .flatMap(method -> find(method, beanClass).stream())
                .distinct()
                .toList();
    }

    /** Returns every name that a key may use for a parameter, with that parameter's position. */
    Map<String, Integer> parameterPositions() {
        Map<String, Integer> positions = new LinkedHashMap<>();
        Parameter[] parameters = annotatedDeclaration().getParameters();
        for (int position = 0; position < parameters.length; position++) {
            if (parameters[position].isNamePresent()) {
                positions.put(parameters[position].getName(), position);
            }
            positions.putIfAbsent("p" + position, position);
            positions.putIfAbsent("a" + position, position);
        }
        return positions;
    }

    String name() {
        return beanClass.getName() + "." + method.getName();
    }

    boolean isDurable() {
        return !annotation.durable().isEmpty();
    }

    String describe() {
        String parameters = Arrays.stream(method.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(joining(", "));
        return "@PooledAsync method %s(%s)".formatted(name(), parameters);
    }

    PoolSetupException mistake(String problem, String remedy) {
        return new PoolSetupException(describe() + " " + problem + ".", remedy);
    }

    // A key uses the names that stand beside the annotation. An override may change them, and a JDK proxy has none.
    private Method annotatedDeclaration() {
        Object source = MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY)
                .get(PooledAsync.class)
                .getSource();
        if (source instanceof Method declaration) {
            return declaration;
        }
        boolean onClass =
                MergedAnnotations.from(beanClass, SearchStrategy.SUPERCLASS).isPresent(PooledAsync.class);
        return onClass ? method : ClassUtils.getInterfaceMethodIfPossible(method, beanClass);
    }

    private static Optional<PooledAsync> fromType(Method method, Class<?> beanClass) {
        if (!Modifier.isPublic(method.getModifiers()) || Modifier.isStatic(method.getModifiers())) {
            return Optional.empty();
        }
        if (ClassUtils.hasMethod(Object.class, method.getName(), method.getParameterTypes())) {
            return Optional.empty();
        }
        return MergedAnnotations.from(beanClass, SearchStrategy.TYPE_HIERARCHY).stream(PooledAsync.class)
                .filter(found -> found.getSource() instanceof Class<?> type && covers(type, method, beanClass))
                .findFirst()
                .filter(found -> !SpringCallbacks.include(method, beanClass))
                .map(MergedAnnotation::synthesize);
    }

    // An interface speaks for its own methods only, not for whatever else its implementations have.
    private static boolean covers(Class<?> annotated, Method method, Class<?> beanClass) {
        return !annotated.isInterface()
                || Arrays.stream(annotated.getMethods())
                        .anyMatch(member ->
                                Bridges.implementationOf(member, beanClass).equals(method));
    }
}
