package io.workerpool.spring.durable;

import java.io.OutputStream;
import java.lang.reflect.Type;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.module.SimpleModule;

/** Jackson 3, set up to write and read the same as the other version. */
final class Jackson3 implements Json {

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
            .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(EnumFeature.WRITE_ENUMS_USING_TO_STRING, EnumFeature.READ_ENUMS_USING_TO_STRING)
            .enable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS, MapperFeature.USE_GETTERS_AS_SETTERS)
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();

    @Override
    public void write(@Nullable Object value, Type type, OutputStream out) {
        mapper.writerFor(mapper.constructType(type)).writeValue(out, value);
    }

    @Override
    public Reader read(byte[] json) {
        JsonParser parser = mapper.createParser(json);
        return new Reader() {
            @Override
            public @Nullable String next() {
                return parser.nextToken() == null ? null : parser.getString();
            }

            @Override
            public boolean isEndOfArray() {
                return parser.hasToken(JsonToken.END_ARRAY);
            }

            @Override
            public @Nullable Object value(Type type) {
                return mapper.readValue(parser, mapper.constructType(type));
            }

            @Override
            public void close() {
                parser.close();
            }
        };
    }

    /** Jackson's own validator may load a class, and so initialise it, before it says no. */
    private static final class NoSubclass extends PolymorphicTypeValidator {

        private static final long serialVersionUID = 1;

        @Override
        public Validity validateBaseType(DatabindContext context, JavaType base) {
            return Validity.DENIED;
        }

        @Override
        public Validity validateSubClassName(DatabindContext context, JavaType base, String name) {
            return Validity.DENIED;
        }

        @Override
        public Validity validateSubType(DatabindContext context, JavaType base, JavaType subtype) {
            return Validity.DENIED;
        }
    }

    private static final class NoClass extends ValueDeserializer<Class<?>> {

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
