package io.workerpool.spring.config;

import static org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration.APPLICATION_TASK_EXECUTOR_BEAN_NAME;
import static org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor.DEFAULT_TASK_EXECUTOR_BEAN_NAME;

import java.util.Map;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Has Boot define its executor beside the application's own pools, by setting Boot's property for that while the
 * conditions are evaluated.
 */
final class TaskExecutorKeeper implements ImportBeanDefinitionRegistrar {

    private static final String SOURCE = "workerPoolTaskExecution";
    private static final String MODE = "spring.task.execution.mode";
    private static final String FORCE = "force";

    private final Environment environment;

    TaskExecutorKeeper(Environment environment) {
        this.environment = environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        // A pool with one of these names is meant to run the @Async methods.
        boolean replaced = Stream.of(APPLICATION_TASK_EXECUTOR_BEAN_NAME, DEFAULT_TASK_EXECUTOR_BEAN_NAME)
                .anyMatch(registry::isBeanNameInUse);
        if (!replaced
                && !FORCE.equalsIgnoreCase(environment.getProperty(MODE))
                && environment instanceof ConfigurableEnvironment configurable) {
            configurable.getPropertySources().addFirst(new MapPropertySource(SOURCE, Map.of(MODE, FORCE)));
        }
    }

    /** Called once the conditions have been evaluated. */
    static void finish(ConfigurableApplicationContext context) {
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        if (context.getEnvironment().getPropertySources().remove(SOURCE) == null
                || !beans.containsBeanDefinition(APPLICATION_TASK_EXECUTOR_BEAN_NAME)) {
            return;
        }
        long others = Stream.of(beans.getBeanNamesForType(Executor.class, true, false))
                .filter(bean -> !bean.equals(APPLICATION_TASK_EXECUTOR_BEAN_NAME) && isInjectedByType(bean, beans))
                .count();
        // A plain Executor parameter gets the application's one pool. With more executors, its name has to decide.
        beans.getBeanDefinition(APPLICATION_TASK_EXECUTOR_BEAN_NAME).setFallback(others == 1);
    }

    private static boolean isInjectedByType(String bean, ConfigurableListableBeanFactory beans) {
        return !(beans.containsBeanDefinition(bean)
                        && beans.getBeanDefinition(bean) instanceof AbstractBeanDefinition definition)
                || (definition.isAutowireCandidate() && definition.isDefaultCandidate());
    }
}
