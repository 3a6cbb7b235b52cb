package io.workerpool.spring.advice;

import io.workerpool.spring.support.CredentialTypes;
import io.workerpool.spring.support.NamedTypes;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.ResolvableType;

/**
 * Refuses a parameter whose declared type shows that its argument cannot reach the worker in a usable state. It does
 * not look at the fields of the application's types, which may be null or unused.
 */
final class ParameterRules {

    private static final Log LOG = LogFactory.getLog(ParameterRules.class);

    /** A method is checked for its class and again for its proxy's. */
    private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

    private static final NamedTypes UPLOADS = new NamedTypes(
            "org.springframework.web.multipart.MultipartFile",
            "org.springframework.web.multipart.MultipartRequest",
            "org.springframework.http.codec.multipart.FilePart",
            "jakarta.servlet.http.Part");

    private static final NamedTypes REQUESTS = new NamedTypes(
            "jakarta.servlet.ServletRequest",
            "jakarta.servlet.ServletResponse",
            "org.springframework.web.context.request.RequestAttributes");

    /** Through one of these a void method can say that it is done, so the request may well be waiting for it. */
    private static final NamedTypes COMPLETION_SIGNALS = new NamedTypes(
            "jakarta.servlet.AsyncContext",
            "org.springframework.web.context.request.async.DeferredResult",
            "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter",
            "reactor.core.publisher.MonoSink",
            "reactor.core.publisher.FluxSink",
            "reactor.core.publisher.Sinks$Empty",
            "reactor.core.publisher.Sinks$Many",
            "java.util.concurrent.CompletableFuture",
            "java.util.concurrent.CountDownLatch");

    private static final NamedTypes NOT_DATA = new NamedTypes(
            "java.lang.Class",
            "java.lang.Runnable",
            "java.io.Closeable",
            "java.sql.Connection",
            "java.sql.ResultSet",
            "java.util.concurrent.Callable",
            "java.util.concurrent.CompletionStage",
            "java.util.concurrent.Future",
            "java.util.stream.BaseStream",
            "org.springframework.web.server.ServerWebExchange");

    /** The application's own subtype may be a copy that outlives the request, or have a form in JSON. */
    private static final List<String> LIBRARY_PACKAGES =
            List.of("java.", "jakarta.", "org.springframework.web.", "org.springframework.http.");

    private final PooledMethod pooled;

    private ParameterRules(PooledMethod pooled) {
        this.pooled = pooled;
    }

    static void check(PooledMethod pooled) {
        Method method = pooled.method();
        if (pooled.isDurable()) {
            new ParameterRules(pooled).checkStorable();
        } else if (method.getReturnType() == void.class
                && Stream.of(method.getParameterTypes()).noneMatch(COMPLETION_SIGNALS::get)) {
            new ParameterRules(pooled).checkOutlivesRequest();
        }
    }

    private void checkOutlivesRequest() {
        refuse(
                ofLibrary(UPLOADS),
                "returns void and takes %s, whose content is deleted when the request ends",
                "Pass the upload's bytes, or the Path of a file that you have copied it to. Or return a"
                        + " CompletableFuture, and let the request wait for it.");
        // Only a warning, since the caller may have kept the request open with startAsync().
        find(ofLibrary(REQUESTS))
                .filter(parameter -> WARNED.add(pooled.describe()))
                .ifPresent(parameter -> LOG.warn(pooled.describe() + " returns void and takes " + parameter
                        + ", which the server reuses when the request ends. Pass the values that the method needs."));
    }

    private void checkStorable() {
        String problem = "is durable and takes %s, which cannot be stored";
        refuse(ofLibrary(UPLOADS), problem, "Save the upload where every instance can read it, and pass its id.");
        refuse(CredentialTypes::include, problem + ", since it may hold credentials", "Pass the user's name instead.");
        refuse(
                ofLibrary(REQUESTS)
                        .or(ofLibrary(NOT_DATA))
                        .or(type -> type.getPackageName().equals("java.util.function")),
                problem,
                "Pass plain values instead, such as an id, a name or a record of them.");
    }

    private static Predicate<Class<?>> ofLibrary(NamedTypes types) {
        return type -> LIBRARY_PACKAGES.stream().anyMatch(type.getName()::startsWith) && types.get(type);
    }

    private void refuse(Predicate<Class<?>> refused, String problem, String remedy) {
        find(refused).ifPresent(parameter -> {
            throw pooled.mistake(problem.formatted(parameter), remedy);
        });
    }

    /** Describes the first parameter that has or holds such a type. */
    private Optional<String> find(Predicate<Class<?>> wanted) {
        return IntStream.range(0, pooled.method().getParameterCount())
                .boxed()
                .flatMap(position -> typesAt(position).stream()
                        .filter(wanted)
                        .map(type -> "the type " + type.getSimpleName() + " in parameter " + (position + 1)))
                .findFirst();
    }

    private Set<Class<?>> typesAt(int position) {
        Set<Class<?>> types = new HashSet<>();
        try {
            collect(
                    ResolvableType.forMethodParameter(pooled.method(), position, pooled.beanClass()),
                    types,
                    new HashSet<>());
        } catch (TypeNotPresentException | LinkageError missingLibrary) {
            // A type argument may name an absent class, and the method still runs.
        }
        return types;
    }

    /** Adds the type, and what it holds as an array, a collection, a map or an optional. */
    private static void collect(ResolvableType type, Set<Class<?>> types, Set<Type> seen) {
        // A bound such as T extends List<T> has no end.
        if (!seen.add(type.getType())) {
            return;
        }
        types.add(type.toClass());
        if (type.isArray()) {
            collect(type.getComponentType(), types, seen);
        } else if (type.toClass().getPackageName().equals("java.util")) {
            Stream.of(type.getGenerics()).forEach(content -> collect(content, types, seen));
        }
    }
}
