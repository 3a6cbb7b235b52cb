package io.workerpool.spring.durable;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Jackson 2, set up to write and read the same as the other version. */
final class Jackson2 implements Json {

    // The payload has a limit of its own.
    private final JsonMapper mapper = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .findAndAddModules()
            .addModule(new SimpleModule()
                    .addAbstractTypeMapping(Set.class, LinkedHashSet.class)
                    .addDeserializer(Class.class, new NoClass())
                    .addKeyDeserializer(Class.class, new NoClassKey()))
            .polymorphicTypeValidator(new NoSubclass())
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(
                    DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE,
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    @Override
    public void write(@Nullable Object value, Type type, OutputStream out) throws IOException {
        mapper.writerFor(mapper.constructType(type)).writeValue(out, value);
    }

    @Override
    public Reader read(byte[] json) throws IOException {
        JsonParser parser = mapper.createParser(json);
        return new Reader() {
            @Override
            public @Nullable String next() throws IOException {
                return parser.nextToken() == null ? null : parser.getText();
            }

            @Override
            public boolean isEndOfArray() {
                return parser.hasToken(JsonToken.END_ARRAY);
            }

            @Override
            public @Nullable Object value(Type type) throws IOException {
                return mapper.readValue(parser, mapper.constructType(type));
            }

            @Override
            public void close() throws IOException {
                parser.close();
            }
        };
    }

    /** Jackson's own validator may load a class, and so initialise it, before it says no. */
    private static final class NoSubclass extends PolymorphicTypeValidator {

        private static final long serialVersionUID = 1;

        @Override
        public Validity validateBaseType(MapperConfig<?> config, JavaType base) {
            return Validity.DENIED;
        }

        @Override
        public Validity validateSubClassName(MapperConfig<?> config, JavaType base, String name) {
            return Validity.DENIED;
        }

        @Override
        public Validity validateSubType(MapperConfig<?> config, JavaType base, JavaType subtype) {
            return Validity.DENIED;
        }
    }

    private static final class NoClass extends JsonDeserializer<Class<?>> {

        @Override
        public Class<?> deserialize(JsonParser parser, DeserializationContext context) {
            throw new IllegalArgumentException(NO_CLASS_NAMES);
        }
    }

    private static final class NoClassKey extends KeyDeserializer {

        @Override
        public Object deserializeKey(String key, DeserializationContext context) {
            throw new IllegalArgumentException(NO_CLASS_NAMES);
        }
    }
}
