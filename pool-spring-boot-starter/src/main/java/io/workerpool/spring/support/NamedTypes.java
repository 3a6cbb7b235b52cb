package io.workerpool.spring.support;

import java.util.Set;
import java.util.stream.Stream;

/** Some types and their subtypes, known by name because their libraries may be absent. */
public final class NamedTypes extends ClassValue<Boolean> {

    private final Set<String> names;

    /** Takes fully qualified names. */
    public NamedTypes(String... names) {
        this.names = Set.of(names);
    }

    /** Returns whether the value is of one of the types. */
    public boolean includes(Object value) {
        return get(value.getClass());
    }

    @Override
    protected Boolean computeValue(Class<?> type) {
        return names.contains(type.getName())
                || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .anyMatch(this::get);
    }
}
