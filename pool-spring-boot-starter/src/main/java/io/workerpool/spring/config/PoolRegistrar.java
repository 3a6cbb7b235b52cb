package io.workerpool.spring.config;

import static java.util.Objects.requireNonNull;

import io.workerpool.Pool;
import io.workerpool.spring.settings.ConfiguredPools;
import io.workerpool.spring.settings.Names;
import io.workerpool.spring.support.PoolSetupException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.SpringProperties;

/**
 * Defines a bean for each configured pool.
 *
 * <p>A pool is an {@code Executor}, and Boot drops its own {@code applicationTaskExecutor} on seeing one. Defining the
 * pools here, after Boot has judged its conditions, leaves {@code @Async} and async MVC as they were.
 *
 * <p>Spring AOT gets none of these definitions. It runs this class again at each start, so the pools and their settings
 * are those of that start.
 */
final class PoolRegistrar implements BeanDefinitionRegistryPostProcessor {

    static final String SETTINGS_BEAN = "workerPoolSettings";

    private static final String CLOSING = "io.workerpool.closedByStarter";

    private final ConfigurableApplicationContext context;

    PoolRegistrar(ConfigurableApplicationContext context) {
        this.context = context;
    }

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        TaskExecutorKeeper.finish(context);
        if (SpringProperties.getFlag(AbstractAotProcessor.AOT_PROCESSING)) {
            return;
        }
        boolean hasOwnPools = poolBeans(context.getBeanFactory()).length > 0;
        ConfiguredPools configured = new ConfiguredPools(context.getEnvironment(), hasOwnPools);
        RootBeanDefinition ofSettings = new RootBeanDefinition(ConfiguredPools.class, () -> configured);
        ofSettings.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
        registry.registerBeanDefinition(SETTINGS_BEAN, ofSettings);
        configured.byName().forEach((name, settings) -> {
            RootBeanDefinition definition = new RootBeanDefinition(Pool.class, () -> settings.build(name));
            definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
            definition.setResourceDescription("pool.instances." + name);
            // A fallback leaves a plain Executor parameter to the bean that it had before. But beside the user's own
            // pool it would lose even a parameter named after it, and tasks would go to the wrong pool in silence.
            definition.setFallback(!hasOwnPools);
            registry.registerBeanDefinition(freeBeanName(name, registry), definition);
        });
    }

    /** Makes every pool, configured or the user's own, start with the application and close within a limit. */
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beanFactory) {
        Set<String> beansToClose = new HashSet<>();
        List<String> readyMade = new ArrayList<>();
        for (String bean : poolBeans(beanFactory)) {
            if (!beanFactory.containsBeanDefinition(bean)) {
                readyMade.add(bean);
                continue;
            }
            BeanDefinition definition = beanFactory.getBeanDefinition(bean);
            definition.setLazyInit(false);
            if (takeOverClosing(definition)) {
                beansToClose.add(bean);
            }
        }
        CoreLog.bypassTheBridge();
        PoolCloser closer = new PoolCloser(context);
        beanFactory.registerSingleton("workerPoolCloser", closer);
        PoolAdopter adopter = new PoolAdopter(beanFactory, beansToClose, closer);
        // Added ahead of the proxy creator, to see the pools themselves and also those that are made early.
        beanFactory.addBeanPostProcessor(adopter);
        // Spring shows no post-processor an object that was registered as a singleton.
        readyMade.forEach(bean -> adopter.postProcessAfterInitialization(beanFactory.getBean(bean), bean));
    }

    /** Keeps Spring from closing the pool, and returns whether the starter is to. */
    private static boolean takeOverClosing(BeanDefinition definition) {
        String destroyMethod = definition.getDestroyMethodName();
        // Spring would infer close(), which waits without limit. A method that the user named stays.
        if (destroyMethod == null || destroyMethod.equals(AbstractBeanDefinition.INFER_METHOD)) {
            definition.setDestroyMethodName("");
        }
        // An empty name is Spring's way to say that someone else closes the bean.
        boolean closes = !"".equals(destroyMethod);
        if (!(definition instanceof AbstractBeanDefinition marked)) {
            return closes;
        }
        // The first answer stands, since the name has now changed. AOT's generated code keeps a qualifier, and no
        // attribute.
        if (!marked.hasQualifier(CLOSING)) {
            marked.addQualifier(new AutowireCandidateQualifier(CLOSING, closes));
        }
        return Boolean.TRUE.equals(
                requireNonNull(marked.getQualifier(CLOSING)).getAttribute(AutowireCandidateQualifier.VALUE_KEY));
    }

    private static String[] poolBeans(ConfigurableListableBeanFactory beanFactory) {
        return beanFactory.getBeanNamesForType(Pool.class, false, false);
    }

    private static String freeBeanName(String pool, BeanDefinitionRegistry registry) {
        String bean = Names.ofBean(pool);
        if (registry.isBeanNameInUse(bean)) {
            String source = registry.containsBeanDefinition(bean)
                    ? registry.getBeanDefinition(bean).getResourceDescription()
                    : null;
            throw new PoolSetupException(
                    "Pool '" + pool + "' needs the bean name '" + bean + "', which the application already uses"
                            + (source == null ? "." : " in " + source + "."),
                    "Rename that bean, or give the pool another name under pool.instances.");
        }
        return bean;
    }
}
