package io.workerpool.spring.context;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.contextpropagation.ObservationAwareSpanThreadLocalAccessor;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.util.ClassUtils;

/**
 * Carries the submitter's context to every pool's tasks.
 *
 * <p>Accessors that need one of the application's beans join once all singletons exist, since such a bean may itself
 * need a pool.
 */
@AutoConfiguration
@ConditionalOnClass(ContextRegistry.class)
public final class PoolContextAutoConfiguration {

    private PoolContextAutoConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ContextCarrier workerPoolContextCarrier() {
        List<ThreadLocalAccessor<?>> accessors = new ArrayList<>();
        // The MDC goes first and is reset last, because a trace's scope writes to it.
        if (isPresent(ContextHints.MDC)) {
            accessors.add(new Slf4jThreadLocalAccessor());
        }
        accessors.add(new LocaleAccessor());
        if (isPresent(ContextHints.SECURITY)) {
            accessors.add(SecurityAccessor.ofStaticHolder());
        }
        // Before the observation, whose scope Micrometer's bridge to OpenTelemetry opens inside this one.
        if (isPresent(ContextHints.OPEN_TELEMETRY)) {
            accessors.add(new OpenTelemetryAccessor());
        }
        accessors.add(new ObservationAccessor());
        return new ContextCarrier(accessors);
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, PoolContextAutoConfiguration.class.getClassLoader());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(SecurityContextHolderStrategy.class)
    static final class OwnSecurityHolder {

        @Bean
        SmartInitializingSingleton workerPoolSecurityHolder(
                ContextCarrier workerPoolContextCarrier, ObjectProvider<SecurityContextHolderStrategy> holders) {
            return () -> holders.ifUnique(holder -> workerPoolContextCarrier.addInnermost(SecurityAccessor.of(holder)));
        }
    }

    /** Gives annotated calls their spans, and carries spans that belong to no observation. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Tracer.class)
    static final class Spans {

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static CallSpans workerPoolCallSpans() {
            return new CallSpans();
        }

        @Bean
        SmartInitializingSingleton workerPoolSpans(
                ContextCarrier workerPoolContextCarrier,
                CallSpans workerPoolCallSpans,
                ObjectProvider<Tracer> tracers) {
            return () -> tracers.ifUnique(tracer -> {
                if (!tracer.equals(Tracer.NOOP)) {
                    workerPoolContextCarrier.addOutermost(new LeftoverSpan(tracer));
                    workerPoolContextCarrier.addInnermost(new ObservationAwareSpanThreadLocalAccessor(tracer));
                    workerPoolCallSpans.traceWith(tracer);
                }
            });
        }
    }
}
