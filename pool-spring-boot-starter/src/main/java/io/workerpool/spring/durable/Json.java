package io.workerpool.spring.durable;

import io.workerpool.spring.support.PoolSetupException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.ClassUtils;

/** What the two major versions of Jackson have in common, as far as payloads need it. */
interface Json {

    String MAPPER_2 = "com.fasterxml.jackson.databind.ObjectMapper";
    String MAPPER_3 = "tools.jackson.databind.ObjectMapper";

    /** Why a value whose JSON names a class is refused. */
    String NO_CLASS_NAMES = "A durable call reads no class names from the database";

    /** A walk through one document. */
    interface Reader extends AutoCloseable {

        /** Moves to the next token and returns its text, or null at the end. */
        @Nullable
        String next() throws IOException;

        /** Tells whether the present token closes an array. */
        boolean isEndOfArray();

        /** Reads the value that starts at the present token. */
        @Nullable
        Object value(Type type) throws IOException;

        @Override
        void close() throws IOException;
    }

    void write(@Nullable Object value, Type type, OutputStream out) throws IOException;

    Reader read(byte[] json) throws IOException;

    /**
     * Picks Jackson 3 unless the application has only 2, or a mapper bean of 2 alone. The application's own mapper is
     * not used: a change to its web format must not make stored calls unreadable.
     */
    static Json of(ListableBeanFactory beans, @Nullable ClassLoader loader) {
        if (ClassUtils.isPresent(MAPPER_3, loader)
                && (hasBean(MAPPER_3, beans, loader) || !hasBean(MAPPER_2, beans, loader))) {
            return new Jackson3();
        }
        if (ClassUtils.isPresent(MAPPER_2, loader)) {
            return new Jackson2();
        }
        throw new PoolSetupException(
                "Durable calls need Jackson, which is not on the class path.",
                "Add the dependency org.springframework.boot:spring-boot-starter-json.");
    }

    private static boolean hasBean(String type, ListableBeanFactory beans, @Nullable ClassLoader loader) {
        return ClassUtils.isPresent(type, loader)
                && beans.getBeanNamesForType(ClassUtils.resolveClassName(type, loader), false, false).length > 0;
    }
}
