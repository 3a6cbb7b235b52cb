package io.workerpool.spring.config;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;

/** Tells Spring AOT what the core, which knows nothing of Spring, finds by name. */
final class CoreHints implements RuntimeHintsRegistrar {

    private static final Map<String, List<String>> FIELDS_WITH_HANDLES = Map.of(
            "SegmentedQueue$Segment", List.of("next"),
            "SegmentedQueue", List.of("head", "tail"),
            "Job", List.of("state", "worker"),
            "Permits", List.of("alarm"),
            "PaddedValue", List.of("value"));

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        FIELDS_WITH_HANDLES.forEach((owner, fields) -> hints.reflection()
                .registerType(
                        TypeReference.of("io.workerpool.internal." + owner), type -> fields.forEach(type::withField)));
        hints.reflection()
                .registerType(
                        Thread.class,
                        type -> type.withMethod("ofVirtual", List.of(), ExecutableMode.INVOKE)
                                .withMethod("isVirtual", List.of(), ExecutableMode.INVOKE))
                .registerType(
                        TypeReference.of("java.lang.Thread$Builder"),
                        type -> type.withMethod(
                                        "inheritInheritableThreadLocals",
                                        TypeReference.listOf(boolean.class),
                                        ExecutableMode.INVOKE)
                                .withMethod("factory", List.of(), ExecutableMode.INVOKE));
    }
}
