package io.workerpool.spring.advice;

import io.workerpool.spring.support.NamedTypes;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.Scope;

/** Stops the start if a durable method's bean has a scope in which no worker can look it up. */
final class DurableScopeCheck implements BeanFactoryPostProcessor {

    // By class, since an application may register a scope of its own under the name "request".
    private static final NamedTypes WEB_SCOPES = new NamedTypes(
            "org.springframework.web.context.request.AbstractRequestAttributesScope",
            "org.springframework.messaging.simp.SimpSessionScope");

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        for (String bean : beans.getBeanDefinitionNames()) {
            String name = beans.getBeanDefinition(bean).getScope();
            Scope scope = name == null ? null : beans.getRegisteredScope(name);
            Class<?> type = scope != null && WEB_SCOPES.includes(scope) ? beans.getType(bean, false) : null;
            if (type == null) {
                continue;
            }
            for (PooledMethod pooled : PooledMethod.allOf(type)) {
                if (pooled.isDurable()) {
                    throw pooled.mistake(
                            "is durable, but its bean has the scope '" + name + "', which no worker is in",
                            "Move the method to a singleton bean, and pass it the values that it needs.");
                }
            }
        }
    }
}
