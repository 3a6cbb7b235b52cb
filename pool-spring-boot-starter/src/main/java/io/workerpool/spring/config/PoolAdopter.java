package io.workerpool.spring.config;

import io.workerpool.Pool;
import io.workerpool.spring.settings.ConfiguredPools;
import io.workerpool.spring.settings.PoolSettings;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;

/** Meets each pool as its bean is made, to apply the extensions and to see that it is closed. */
final class PoolAdopter implements DestructionAwareBeanPostProcessor {

    private final ConfigurableListableBeanFactory beanFactory;
    private final Set<String> beansToClose;
    private final PoolCloser closer;

    // One pool may be exposed as two beans. Weak, since prototype pools come and go.
    private final Set<Pool> extended = Collections.newSetFromMap(Collections.synchronizedMap(new WeakHashMap<>()));

    PoolAdopter(ConfigurableListableBeanFactory beanFactory, Set<String> beansToClose, PoolCloser closer) {
        this.beanFactory = beanFactory;
        this.beansToClose = Set.copyOf(beansToClose);
        this.closer = closer;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof Pool pool && !belongsToAnAncestor(pool)) {
            PoolSettings settings = beanFactory
                    .getBean(PoolRegistrar.SETTINGS_BEAN, ConfiguredPools.class)
                    .settingsOf(pool);
            if (beansToClose.contains(beanName)) {
                closer.add(pool, settings.shutdownTimeout());
            }
            if (extended.add(pool)) {
                beanFactory
                        .getBeansOfType(PoolExtension.class, false, false)
                        .values()
                        .forEach(extension -> extension.applyTo(pool, settings));
            }
        }
        return bean;
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return bean instanceof Pool;
    }

    /** A failed start destroys its beans without closing the context, and so without stopping the closer. */
    @Override
    public void postProcessBeforeDestruction(Object bean, String beanName) {
        if (beansToClose.contains(beanName)) {
            closer.closeAll();
        }
    }

    private boolean belongsToAnAncestor(Pool pool) {
        return beanFactory.getParentBeanFactory() instanceof ListableBeanFactory parent
                && BeanFactoryUtils.beansOfTypeIncludingAncestors(parent, Pool.class, false, false)
                        .containsValue(pool);
    }
}
