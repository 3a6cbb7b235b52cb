package io.workerpool.spring.advice;

import io.workerpool.spring.contract.DurableMethod;
import io.workerpool.spring.contract.DurableStore;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ReflectionUtils;

/** Knows each durable name's bean and method, and introduces them to the store. */
final class DurableMethods {

    static final String BEAN = "workerPoolDurableMethods";

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._:-]{1,100}");

    private record Owner(String bean, PooledMethod pooled) {

        /** A lazy bean is met by its declared type, and later by its real class. */
        boolean isSameAs(Owner other) {
            Method method = pooled.method();
            return bean.equals(other.bean)
                    && (method.equals(other.pooled.method())
                            || (!pooled.beanClass().equals(other.pooled.beanClass())
                                    && method.getName()
                                            .equals(other.pooled.method().getName())));
        }
    }

    private final RouteResolver resolver;
    private final ConfigurableListableBeanFactory beans;
    private final Map<String, Owner> owners = new ConcurrentHashMap<>();
    private final Map<String, DurableMethod> served = new ConcurrentHashMap<>();
    private final Set<Object> mocks = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    /** Volatile: pairs with the owners; either serve() finds a new one, or add() finds this set. */
    private volatile boolean serving;

    DurableMethods(RouteResolver resolver, ConfigurableListableBeanFactory beans) {
        this.resolver = resolver;
        this.beans = beans;
    }

    /** By name, since a look-up by type goes through all of the application's beans. */
    static DurableMethods in(BeanFactory beans) {
        return beans.getBean(BEAN, DurableMethods.class);
    }

    /** Opens the store too, before the bean can be called: creating a table may wait for the caller's transaction. */
    void add(String bean, PooledMethod pooled) {
        if (beans.containsBean(ScopedProxyUtils.getTargetBeanName(bean))) {
            return;
        }
        if (!beans.containsBean(bean)) {
            throw withoutBean(pooled);
        }
        String name = nameOf(pooled);
        Owner owner = new Owner(bean, pooled);
        Owner earlier = owners.putIfAbsent(name, owner);
        if (earlier != null && !earlier.isSameAs(owner)) {
            throw pooled.mistake(
                    "of bean '" + bean + "' has the durable name '" + name + "', as has " + earlier.pooled.describe()
                            + " of bean '" + earlier.bean + "'",
                    "Give each durable name to one method of one bean.");
        }
        store(pooled).open();
        if (serving) {
            serve();
        }
    }

    /** Notes a mock that Spring will proxy. Its calls go straight to it, since it must not be given stored ones. */
    void addMock(Object mock) {
        mocks.add(mock);
    }

    /** Called once every pool exists. */
    void serve() {
        serving = true;
        owners.forEach((name, owner) -> {
            DurableMethod method = describe(name, owner);
            if (served.putIfAbsent(name, method) == null) {
                store(owner.pooled).serve(method);
            }
        });
    }

    Handover handoverOf(PooledMethod pooled) {
        if (mocks.isEmpty()) {
            return storingHandover(pooled);
        }
        // Decided for each call, since a mock can have the same class as a real bean.
        return call -> mocks.contains(call.getThis())
                ? callMock(call)
                : storingHandover(pooled).submit(call);
    }

    private static @Nullable Object callMock(MethodInvocation call) {
        try {
            return call.proceed();
        } catch (Throwable stubbed) {
            ReflectionUtils.rethrowRuntimeException(stubbed);
            return null;
        }
    }

    private Handover storingHandover(PooledMethod pooled) {
        String name = nameOf(pooled);
        Owner owner = owners.get(name);
        if (owner == null) {
            throw withoutBean(pooled);
        }
        DurableStore store = store(pooled);
        DurableMethod method = describe(name, owner);
        return call -> {
            if (!Replay.takeBack(call)) {
                store.store(method, call.getArguments());
            }
            return null;
        };
    }

    /** One that is made for a call during the start is not kept, since not every pool may exist yet. */
    private DurableMethod describe(String name, Owner owner) {
        DurableMethod known = served.get(name);
        return known != null
                ? known
                : new BeanMethod(name, owner.bean, owner.pooled, resolver.routeOf(owner.pooled), beans);
    }

    private String nameOf(PooledMethod pooled) {
        String name = resolver.resolve(pooled.annotation().durable(), pooled);
        if (!NAME.matcher(name).matches()) {
            throw pooled.mistake(
                    "cannot have durable = \"" + name + "\"",
                    "Give it a name of 1 to 100 ASCII letters, digits and the signs . _ : -");
        }
        return name;
    }

    private DurableStore store(PooledMethod pooled) {
        return beans.getBeanProvider(DurableStore.class).getIfAvailable(() -> {
            throw pooled.mistake(
                    "is durable, which needs db-scheduler and Spring JDBC on the class path",
                    "Add the dependencies com.github.kagkarlsson:db-scheduler:16.7.1 and"
                            + " org.springframework.boot:spring-boot-starter-jdbc.");
        });
    }

    private static RuntimeException withoutBean(PooledMethod pooled) {
        return pooled.mistake(
                "is durable, but belongs to no bean that can be found by name after a restart",
                "Declare its class as an ordinary bean.");
    }
}
