package io.workerpool.spring.advice;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AbstractAdvisorAutoProxyCreator;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanFactory;
import org.springframework.core.NativeDetector;
import org.springframework.util.ClassUtils;

/**
 * Stops the start on a mistaken use of the annotation. A bean is checked by its real class as it is made, and a lazy
 * one also by its declared type, without being made. A mock in place of a bean is not checked, and its durable
 * methods are not served.
 */
final class StartupCheck implements BeanFactoryPostProcessor, SmartInitializingSingleton {

    private final Map<Class<?>, List<PooledMethod>> checked = new ConcurrentHashMap<>();
    private final Map<Class<?>, SelfCallCheck> selfCalls = new ConcurrentHashMap<>();
    private final Set<Class<?>> searchedByTheBuild = ConcurrentHashMap.newKeySet();

    /** The beans with pooled methods that Spring has made. */
    private final Set<String> made = ConcurrentHashMap.newKeySet();

    private @Nullable ConfigurableListableBeanFactory beanFactory;

    // Null until every pool exists. Attributes are checked from then on.
    private volatile @Nullable RouteResolver resolver;

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beanFactory) {
        this.beanFactory = beanFactory;
        refuseBeansAlreadyMade(beanFactory);
        if (AotDetector.useGeneratedArtifacts()) {
            for (String bean : beanFactory.getBeanDefinitionNames()) {
                Class<?> declared =
                        beanFactory.getBeanDefinition(bean).getResolvableType().toClass();
                searchedByTheBuild.add(ClassUtils.getUserClass(declared));
            }
        }
        // Added ahead of the proxy creator, to see also the beans that are made too early for it.
        beanFactory.addBeanPostProcessor(new BeanPostProcessor() {
            @Override
            public Object postProcessBeforeInitialization(Object bean, String beanName) {
                if (hasPooledMethods(bean.getClass()) && !noteIfMock(beanFactory, beanName, bean)) {
                    checkInstance(beanFactory, beanName, bean);
                }
                return bean;
            }

            // The product of a FactoryBean passes only this method.
            @Override
            public Object postProcessAfterInitialization(Object bean, String beanName) {
                if (!made.contains(beanName) && hasPooledMethods(bean.getClass())) {
                    noteIfMock(beanFactory, beanName, bean);
                }
                return bean;
            }
        });
    }

    @Override
    public void afterSingletonsInstantiated() {
        ConfigurableListableBeanFactory beans = requireNonNull(beanFactory);
        for (String bean : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type = beans.getType(bean, false);
            if (type != null && !made.contains(bean) && !Mocks.isUnproxiedSingleton(beans, bean)) {
                checkDeclaredType(beans, bean, type);
            }
        }
        RouteResolver ready = beans.getBean(RouteResolver.BEAN, RouteResolver.class);
        resolver = ready;
        checked.values().forEach(methods -> methods.forEach(ready::routeOf));
        selfCalls.values().forEach(calls -> calls.checkWithPools(ready));
        DurableMethods.in(beans).serve();
    }

    private void checkDeclaredType(ConfigurableListableBeanFactory beans, String name, Class<?> type) {
        List<PooledMethod> methods = check(type);
        if (methods.stream().anyMatch(PooledMethod::isDurable)
                && Mocks.canBeMock(beans, name)
                && beans.isSingleton(name)) {
            // Only the instance shows whether it is a mock, and that must be known before any call is claimed.
            beans.getBean(name);
        }
        if (!made.contains(name)) {
            checkSelfCalls(methods);
            noteDurable(beans, name, methods);
        }
    }

    private boolean noteIfMock(ConfigurableListableBeanFactory beans, String name, Object bean) {
        boolean isMock = Mocks.isMock(beans, name, bean);
        if (isMock) {
            made.add(name);
            DurableMethods.in(beans).addMock(bean);
        }
        return isMock;
    }

    private void checkInstance(ConfigurableListableBeanFactory beans, String name, Object bean) {
        if (beans.containsBeanDefinition(name)) {
            made.add(name);
        }
        List<PooledMethod> methods = check(bean.getClass());
        if (!canProxy(beans)) {
            throw madeTooEarly(methods.get(0), name);
        }
        checkSelfCalls(methods);
        noteDurable(beans, name, methods);
    }

    private boolean hasPooledMethods(Class<?> type) {
        List<PooledMethod> methods = checked.get(type);
        return !(methods != null ? methods : PooledMethod.allOf(type)).isEmpty();
    }

    private void checkSelfCalls(List<PooledMethod> methods) {
        // A native image has no class files.
        if (methods.isEmpty() || NativeDetector.inNativeImage()) {
            return;
        }
        Class<?> beanClass = methods.get(0).beanClass();
        if (searchedByTheBuild.contains(beanClass) || selfCalls.containsKey(beanClass)) {
            return;
        }
        SelfCallCheck calls = SelfCallCheck.of(methods);
        RouteResolver ready = resolver;
        if (ready == null) {
            calls.checkWithoutPools();
        } else {
            calls.checkWithPools(ready);
        }
        selfCalls.put(beanClass, calls);
    }

    private static void noteDurable(ConfigurableListableBeanFactory beans, String bean, List<PooledMethod> methods) {
        for (PooledMethod method : methods) {
            if (method.isDurable()) {
                DurableMethods.in(beans).add(bean, method);
            }
        }
    }

    private List<PooledMethod> check(Class<?> type) {
        List<PooledMethod> methods = checked.get(type);
        if (methods == null) {
            methods = PooledMethod.allOf(type);
            methods.forEach(MethodRules::check);
            RouteResolver ready = resolver;
            if (ready != null) {
                methods.forEach(ready::routeOf);
            }
            checked.put(type, methods);
        }
        return methods;
    }

    /** A bean that nothing has asked for yet was not made by Spring: it is a test's mock, or the like. */
    private void refuseBeansAlreadyMade(ConfigurableListableBeanFactory beans) {
        for (String bean : beans.getSingletonNames()) {
            if (beans.containsBeanDefinition(bean) && beans.getDependentBeans(bean).length > 0) {
                List<PooledMethod> methods =
                        check(requireNonNull(beans.getSingleton(bean)).getClass());
                if (!methods.isEmpty()) {
                    throw madeTooEarly(methods.get(0), bean);
                }
            }
        }
    }

    private static RuntimeException madeTooEarly(PooledMethod method, String bean) {
        return method.mistake(
                "belongs to the bean '" + bean + "', which is made before Spring can proxy it",
                "A BeanPostProcessor or a BeanFactoryPostProcessor depends on that bean. Inject it there with @Lazy or"
                        + " through an ObjectProvider.");
    }

    private static boolean canProxy(ConfigurableListableBeanFactory beanFactory) {
        return !(beanFactory instanceof AbstractBeanFactory factory)
                || factory.getBeanPostProcessors().stream().anyMatch(AbstractAdvisorAutoProxyCreator.class::isInstance);
    }
}
