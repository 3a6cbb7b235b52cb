package io.workerpool.spring.context;

import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.context.i18n.LocaleContextThreadLocalAccessor;
import org.springframework.context.i18n.SimpleLocaleContext;
import org.springframework.context.i18n.SimpleTimeZoneAwareLocaleContext;
import org.springframework.context.i18n.TimeZoneAwareLocaleContext;

/** Carries a copy, because Spring MVC's locale context reads the request each time that it is asked. */
final class LocaleAccessor extends LocaleContextThreadLocalAccessor implements StageAccessor<LocaleContext> {

    @Override
    public @Nullable LocaleContext getValue() {
        LocaleContext live = super.getValue();
        if (live instanceof TimeZoneAwareLocaleContext zoned) {
            return new SimpleTimeZoneAwareLocaleContext(zoned.getLocale(), zoned.getTimeZone());
        }
        return live == null ? null : new SimpleLocaleContext(live.getLocale());
    }

    @Override
    public Runnable replace(@Nullable LocaleContext locale) {
        LocaleContext live = LocaleContextHolder.getLocaleContext();
        LocaleContextHolder.setLocaleContext(locale);
        return () -> LocaleContextHolder.setLocaleContext(live);
    }
}
