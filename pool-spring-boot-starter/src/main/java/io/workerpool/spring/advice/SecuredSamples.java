package io.workerpool.spring.advice;

import jakarta.annotation.security.PermitAll;
import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.access.prepost.PreFilter;

/** Methods that are never called, for {@link CallerChecks} to hold against the pointcuts of Spring Security. */
interface SecuredSamples {

    @PreFilter("true")
    @PreAuthorize("true")
    @Secured("ROLE_ANY")
    @PermitAll
    void checkedBefore();

    @PostAuthorize("true")
    void checkedAfter();
}
