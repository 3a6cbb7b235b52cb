package io.workerpool.spring.support;

/** The types of Spring Security that may hold credentials, and so are never stored. */
public final class CredentialTypes {

    private static final NamedTypes TYPES = new NamedTypes(
            "org.springframework.security.core.Authentication",
            "org.springframework.security.core.CredentialsContainer",
            "org.springframework.security.core.context.SecurityContext",
            "org.springframework.security.core.userdetails.UserDetails");

    private CredentialTypes() {}

    /** Returns whether the type is one of them, or a subtype. */
    public static boolean include(Class<?> type) {
        return TYPES.get(type);
    }
}
