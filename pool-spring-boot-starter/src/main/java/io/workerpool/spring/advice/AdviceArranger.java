package io.workerpool.spring.advice;

import io.workerpool.spring.support.PoolSetupException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;

/**
 * Gives pooled methods their chain: the {@link CallerChecks}, the hand-over, and then all other advice in the
 * application's order. A proxy has one list of advisors for all its methods, so only advisors that match nothing but
 * pooled methods are moved, and the other methods keep exactly the chain that they had.
 *
 * <p>Spring adds some advice to a finished proxy, from ordered post-processors. This one has no order, and so runs
 * after them.
 */
final class AdviceArranger implements SmartInstantiationAwareBeanPostProcessor {

    /** A bean in a cycle gets its proxy here, and is shown to post-processors without it afterwards. */
    @Override
    public Object getEarlyBeanReference(Object bean, String beanName) {
        return postProcessAfterInitialization(bean, beanName);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof Advised proxy) {
            List<Advisor> advisors = List.of(proxy.getAdvisors());
            advisors.stream()
                    .filter(PooledAdvisor.class::isInstance)
                    .findFirst()
                    .map(handover -> arrange(advisors, (PooledAdvisor) handover))
                    .filter(arranged -> !arranged.equals(advisors))
                    .ifPresent(arranged -> replaceAdvisors(proxy, arranged, beanName));
        }
        return bean;
    }

    private static List<Advisor> arrange(List<Advisor> advisors, PooledAdvisor handover) {
        List<Advisor> onCaller = new ArrayList<>();
        List<Advisor> rest = new ArrayList<>();
        for (Advisor advisor : advisors) {
            if (advisor instanceof CallerChecks.Part part) {
                (part.isForPooledMethods() ? onCaller : rest).add(part);
            } else if (CallerChecks.include(advisor)) {
                onCaller.add(CallerChecks.forPooledMethods(advisor, handover));
                rest.add(CallerChecks.forOtherMethods(advisor, handover));
            } else if (advisor != handover) {
                rest.add(advisor);
            }
        }
        List<Advisor> arranged = new ArrayList<>(onCaller);
        arranged.add(handover);
        arranged.addAll(rest);
        return arranged;
    }

    private static void replaceAdvisors(Advised proxy, List<Advisor> advisors, String bean) {
        if (proxy.isFrozen()) {
            throw new PoolSetupException(
                    "The bean '" + bean + "' has a @PooledAsync method, but its proxy is frozen, so its other advice"
                            + " cannot be moved to the worker.",
                    "Do not freeze that proxy, or move the method to another bean.");
        }
        List.of(proxy.getAdvisors()).forEach(proxy::removeAdvisor);
        advisors.forEach(proxy::addAdvisor);
    }
}
