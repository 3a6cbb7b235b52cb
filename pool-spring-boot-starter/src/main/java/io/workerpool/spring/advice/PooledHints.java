package io.workerpool.spring.advice;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;

/**
 * Tells Spring AOT what a bean's annotated methods need of reflection. Spring itself sees to the proxy. A self-call
 * stops the build here, while there are class files to search.
 */
final class PooledHints implements BeanRegistrationAotProcessor {

    @Override
    public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
        List<PooledMethod> methods = PooledMethod.allOf(bean.getBeanClass());
        if (methods.isEmpty()) {
            return null;
        }
        SelfCallCheck.of(methods).checkAheadOfTime();
        return (generation, code) -> {
            ReflectionHints hints = generation.getRuntimeHints().reflection();
            methods.forEach(pooled -> register(hints, pooled, bean));
            registerSamples(hints);
        };
    }

    /** A native image keeps the annotations of the methods that it keeps for reflection. */
    private static void registerSamples(ReflectionHints hints) {
        for (Method sample : SecuredSamples.class.getMethods()) {
            hints.registerMethod(sample, ExecutableMode.INVOKE);
        }
    }

    private static void register(ReflectionHints hints, PooledMethod pooled, RegisteredBean bean) {
        hints.registerMethod(pooled.method(), ExecutableMode.INVOKE);
        boolean hasKey = !pooled.annotation().key().isEmpty();
        if (!hasKey && !pooled.isDurable()) {
            return;
        }
        for (Type type : DeclaredTypes.of(pooled, bean.getBeanName(), bean.getBeanFactory())) {
            // A key follows properties as Jackson does.
            new BindingReflectionHintsRegistrar().registerReflectionHints(hints, type);
            Class<?> parameter = ResolvableType.forType(type).toClass();
            if (hasKey) {
                hints.registerType(parameter, MemberCategory.INVOKE_PUBLIC_METHODS);
            } else {
                // A stored argument is compared with its copy field by field, the inherited ones too.
                ReflectionUtils.doWithFields(
                        parameter,
                        hints::registerField,
                        field -> !field.getDeclaringClass().getName().startsWith("java."));
            }
        }
    }
}
