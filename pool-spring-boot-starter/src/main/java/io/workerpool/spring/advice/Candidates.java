package io.workerpool.spring.advice;

import io.workerpool.spring.PooledAsync;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Map;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ConcurrentReferenceHashMap;
import org.springframework.util.ReflectionUtils;

/**
 * Tells the few classes that have the annotation anywhere from the many that do not. It reads each type's own
 * declarations once, where a search for the annotation climbs the hierarchy anew from every method.
 */
final class Candidates {

    // Soft, like Spring's own caches. A ClassValue would make a map for each of the application's classes.
    private static final Map<Class<?>, Boolean> TYPES = new ConcurrentReferenceHashMap<>();

    private static final ClassValue<Boolean> ANNOTATIONS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> annotation) {
            return annotation == PooledAsync.class
                    || MergedAnnotations.from(annotation).isPresent(PooledAsync.class);
        }
    };

    private Candidates() {}

    /** Returns false only if the annotation covers no method of the type. */
    static boolean include(Class<?> type) {
        Boolean included = TYPES.get(type);
        if (included == null) {
            included = AnnotationUtils.isCandidateClass(type, PooledAsync.class) && (declares(type) || inherits(type));
            TYPES.put(type, included);
        }
        return included;
    }

    private static boolean declares(Class<?> type) {
        for (Method method : ReflectionUtils.getDeclaredMethods(type)) {
            if (isAnnotated(method)) {
                return true;
            }
        }
        return isAnnotated(type);
    }

    private static boolean inherits(Class<?> type) {
        for (Class<?> implemented : type.getInterfaces()) {
            if (include(implemented)) {
                return true;
            }
        }
        Class<?> parent = type.getSuperclass();
        return parent != null && include(parent);
    }

    private static boolean isAnnotated(AnnotatedElement element) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            if (ANNOTATIONS.get(annotation.annotationType())) {
                return true;
            }
        }
        return false;
    }
}
