package io.workerpool.spring.context;

import io.micrometer.context.ThreadLocalAccessor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;

/**
 * Carries the authentication itself. Spring Security's accessor hands over the mutable context, so a task would run as
 * whoever the caller had become by the time that it started.
 */
final class SecurityAccessor implements ThreadLocalAccessor<Authentication>, StageAccessor<Authentication> {

    private final Object key;
    private final Supplier<SecurityContextHolderStrategy> holder;

    private SecurityAccessor(Object key, Supplier<SecurityContextHolderStrategy> holder) {
        this.key = key;
        this.holder = holder;
    }

    /** Has the key of Spring Security's accessor, to take its place. */
    static SecurityAccessor ofStaticHolder() {
        return new SecurityAccessor(SecurityContext.class.getName(), SecurityContextHolder::getContextHolderStrategy);
    }

    static SecurityAccessor of(SecurityContextHolderStrategy holder) {
        return new SecurityAccessor(holder, () -> holder);
    }

    @Override
    public Object key() {
        return key;
    }

    @Override
    public @Nullable Authentication getValue() {
        SecurityContextHolderStrategy strategy = holder.get();
        return isGlobal(strategy) ? null : strategy.getContext().getAuthentication();
    }

    @Override
    public void setValue(Authentication authentication) {
        SecurityContextHolderStrategy strategy = holder.get();
        SecurityContext context = strategy.createEmptyContext();
        context.setAuthentication(authentication);
        strategy.setContext(context);
    }

    @Override
    public void setValue() {
        SecurityContextHolderStrategy strategy = holder.get();
        if (!isGlobal(strategy)) {
            strategy.clearContext();
        }
    }

    @Override
    public Runnable replace(@Nullable Authentication authentication) {
        SecurityContextHolderStrategy strategy = holder.get();
        if (isGlobal(strategy)) {
            return () -> {};
        }
        // The same object, since a request's filters and session may refer to it.
        SecurityContext previous = strategy.getContext();
        if (authentication == null) {
            strategy.clearContext();
        } else {
            setValue(authentication);
        }
        return () -> strategy.setContext(previous);
    }

    /** All threads then share one context, which a worker must not clear. The class is not public. */
    private static boolean isGlobal(SecurityContextHolderStrategy strategy) {
        return strategy.getClass()
                .getName()
                .equals("org.springframework.security.core.context.GlobalSecurityContextHolderStrategy");
    }
}
