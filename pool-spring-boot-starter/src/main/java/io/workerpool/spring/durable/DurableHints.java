package io.workerpool.spring.durable;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Tells Spring AOT of the table's scripts, of the connections' proxy, and of the mappers that are looked for by name. */
final class DurableHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources().registerPattern(Schema.FOLDER + "*.sql");
        hints.proxies().registerJdkProxy(Connection.class);
        hints.reflection().registerTypeIfPresent(loader, Json.MAPPER_2).registerTypeIfPresent(loader, Json.MAPPER_3);
    }
}
