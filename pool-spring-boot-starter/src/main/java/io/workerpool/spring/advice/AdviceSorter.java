package io.workerpool.spring.advice;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;

/**
 * Moves advice that belongs on one side, whatever its order, to that side of the hand-over.
 *
 * <p>Spring adds some of it at one end of a finished proxy, from ordered post-processors. This one has no order, and
 * so runs after them.
 */
final class AdviceSorter implements SmartInstantiationAwareBeanPostProcessor {

    private enum Place {
        CALLER,
        LAST_ON_CALLER,
        HANDOVER,
        FIRST_ON_WORKER,
        WORKER
    }

    // By name, since the libraries are optional and Framework 6 has no resilience package.
    private static final Map<String, Place> PLACE_BY_PACKAGE = Map.of(
            // An invalid argument is the caller's mistake.
            "org.springframework.validation.beanvalidation.", Place.LAST_ON_CALLER,
            // On the caller, @Retryable and @ConcurrencyLimit would see the hand-over and never the method.
            "org.springframework.resilience.", Place.FIRST_ON_WORKER,
            // Given an early order, a transaction would end on the caller before the method had begun.
            "org.springframework.transaction.interceptor.", Place.WORKER);

    /** A bean in a cycle gets its proxy here, and is shown to post-processors without it afterwards. */
    @Override
    public Object getEarlyBeanReference(Object bean, String beanName) {
        return postProcessAfterInitialization(bean, beanName);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            List<Advisor> advisors = List.of(proxy.getAdvisors());
            advisors.stream()
                    .filter(PooledAdvisor.class::isInstance)
                    .findFirst()
                    .ifPresent(handover -> sort(proxy, advisors, advisors.indexOf(handover)));
        }
        return bean;
    }

    private static void sort(Advised proxy, List<Advisor> advisors, int handover) {
        List<Advisor> sorted = advisors.stream()
                .sorted(Comparator.comparing(advisor -> place(advisor, advisors.indexOf(advisor) - handover)))
                .toList();
        if (!sorted.equals(advisors)) {
            advisors.forEach(proxy::removeAdvisor);
            sorted.forEach(proxy::addAdvisor);
        }
    }

    private static Place place(Advisor advisor, int stepsAfterHandover) {
        String advice = advisor.getAdvice().getClass().getName();
        for (Map.Entry<String, Place> known : PLACE_BY_PACKAGE.entrySet()) {
            if (advice.startsWith(known.getKey())) {
                return known.getValue();
            }
        }
        if (stepsAfterHandover == 0) {
            return Place.HANDOVER;
        }
        return stepsAfterHandover < 0 ? Place.CALLER : Place.WORKER;
    }
}
