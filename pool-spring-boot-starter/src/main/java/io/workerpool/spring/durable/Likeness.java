package io.workerpool.spring.durable;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Compares an argument with what its JSON reads back as. It goes by fields, since an application's class may have no
 * {@code equals}, or one that looks only at an id. Its findings name classes and fields, and never values.
 */
final class Likeness {

    /** The fields that make up a value, or nothing for a class that is only known from outside. */
    private static final ClassValue<Optional<List<Field>>> FIELDS = new ClassValue<>() {
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            ReflectionUtils.doWithFields(type, fields::add, Likeness::isContent);
            boolean open = !isLibraryClass(type) && fields.stream().allMatch(Field::trySetAccessible);
            return open ? Optional.of(fields) : Optional.empty();
        }
    };

    /** The objects being compared, since Jackson can restore a reference back to one of them. */
    private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());

    private Likeness() {}

    /** Describes the first difference, or returns null if there is none. */
    static @Nullable String difference(@Nullable Object original, @Nullable Object copy) {
        return new Likeness().compare(original, copy);
    }

    private @Nullable String compare(@Nullable Object original, @Nullable Object copy) {
        if (original == null || copy == null) {
            return original == null && copy == null ? null : becomes(original, copy);
        }
        Credentials.refuse(original);
        if (!enclosing.add(original)) {
            return null;
        }
        try {
            return compareContent(original, copy);
        } finally {
            enclosing.remove(original);
        }
    }

    private @Nullable String compareContent(Object original, Object copy) {
        if (original instanceof Collection<?> first && copy instanceof Collection<?> second) {
            return compareElements(original, first, copy, second);
        }
        if (original instanceof Map<?, ?> first && copy instanceof Map<?, ?> second) {
            return compareElements(original, first.entrySet(), copy, second.entrySet());
        }
        if (original instanceof Object[] first && copy instanceof Object[] second) {
            return compare(Arrays.asList(first), Arrays.asList(second));
        }
        if (original instanceof Map.Entry<?, ?> first && copy instanceof Map.Entry<?, ?> second) {
            String ofKeys = compare(first.getKey(), second.getKey());
            return ofKeys != null ? ofKeys : compare(first.getValue(), second.getValue());
        }
        if (original instanceof Optional<?> first && copy instanceof Optional<?> second) {
            return compare(first.orElse(null), second.orElse(null));
        }
        if (original instanceof AtomicReference<?> first && copy instanceof AtomicReference<?> second) {
            return compare(first.get(), second.get());
        }
        if (!original.getClass().equals(copy.getClass())) {
            return becomes(original, copy);
        }
        Optional<List<Field>> fields = FIELDS.get(original.getClass());
        if (fields.isPresent()) {
            return compareFields(fields.get(), original, copy);
        }
        return looksEqual(original, copy) ? null : "a " + nameOf(original) + " comes back with another value";
    }

    private @Nullable String compareFields(List<Field> fields, Object original, Object copy) {
        for (Field field : fields) {
            String found = compare(ReflectionUtils.getField(field, original), ReflectionUtils.getField(field, copy));
            if (found != null) {
                return "in the field " + field.getName() + ", " + found;
            }
        }
        return null;
    }

    private @Nullable String compareElements(
            Object original, Collection<?> originals, Object copy, Collection<?> copies) {
        if (originals.size() != copies.size()) {
            return "a " + nameOf(original) + " comes back with another size";
        }
        if (isSorted(copy) && !Objects.equals(comparatorOf(original), comparatorOf(copy))) {
            return "a " + nameOf(original) + " loses its comparator";
        }
        return keepsOrder(copy) ? compareInOrder(originals, copies) : compareInAnyOrder(originals, copies);
    }

    private @Nullable String compareInOrder(Collection<?> originals, Collection<?> copies) {
        Iterator<?> partners = copies.iterator();
        for (Object element : originals) {
            String found = compare(element, partners.next());
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private @Nullable String compareInAnyOrder(Collection<?> originals, Collection<?> copies) {
        Map<@Nullable Object, @Nullable Object> byKey = new HashMap<>();
        copies.forEach(element -> byKey.put(keyOf(element), element));
        for (Object element : originals) {
            if (byKey.containsKey(keyOf(element))) {
                String found = compare(element, byKey.get(keyOf(element)));
                if (found != null) {
                    return found;
                }
            } else if (copies.stream().allMatch(partner -> compare(element, partner) != null)) {
                return "a " + nameOf(keyOf(element)) + " comes back as something else";
            }
        }
        return null;
    }

    private static @Nullable Object keyOf(@Nullable Object element) {
        return element instanceof Map.Entry<?, ?> entry ? entry.getKey() : element;
    }

    private static boolean keepsOrder(Object container) {
        return container instanceof List
                || container instanceof Deque
                || container instanceof LinkedHashSet
                || container instanceof LinkedHashMap;
    }

    private static boolean isSorted(Object container) {
        return container instanceof SortedSet || container instanceof SortedMap;
    }

    private static @Nullable Object comparatorOf(Object container) {
        if (container instanceof SortedSet<?> set) {
            return set.comparator();
        }
        return container instanceof SortedMap<?, ?> map ? map.comparator() : null;
    }

    private static boolean looksEqual(Object original, Object copy) {
        // A URL's equals asks the name server, and a class such as StringBuilder has none.
        if (!(original instanceof URL) && Objects.deepEquals(original, copy)) {
            return true;
        }
        boolean byText = original instanceof URL
                || ClassUtils.getMethod(original.getClass(), "equals", Object.class)
                        .getDeclaringClass()
                        .equals(Object.class);
        return byText && original.toString().equals(copy.toString());
    }

    private static boolean isContent(Field field) {
        JsonIgnore ignore = field.getAnnotation(JsonIgnore.class);
        return (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                && !field.isSynthetic()
                && !isLibraryClass(field.getDeclaringClass())
                && (ignore == null || !ignore.value());
    }

    private static boolean isLibraryClass(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null
                || loader.equals(ClassLoader.getPlatformClassLoader())
                || Enum.class.isAssignableFrom(type)
                || type.getPackageName().endsWith(".jackson.databind.node");
    }

    private static String becomes(@Nullable Object original, @Nullable Object copy) {
        return nameOf(original) + " comes back as " + nameOf(copy);
    }

    private static String nameOf(@Nullable Object value) {
        return value == null ? "null" : value.getClass().getTypeName();
    }
}
