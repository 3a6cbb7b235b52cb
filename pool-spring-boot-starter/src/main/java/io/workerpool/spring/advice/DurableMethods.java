package io.workerpool.spring.advice;

import io.workerpool.spring.contract.DurableMethod;
import io.workerpool.spring.contract.DurableStore;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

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
