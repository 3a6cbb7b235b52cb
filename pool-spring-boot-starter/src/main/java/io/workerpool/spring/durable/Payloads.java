package io.workerpool.spring.durable;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.workerpool.spring.contract.DurableMethod;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored form of a call's arguments: {@code {"version":1,"arguments":[...]}} in UTF-8, by their declared types. */
final class Payloads {

    private static final byte[] OPENING = "{\"version\":1,\"arguments\":[".getBytes(UTF_8);
    private static final List<String> OPENING_TOKENS = List.of("{", "version", "1", "arguments", "[");

    private final Json json;
    private final long limit;

    Payloads(Json json, long limit) {
        this.json = json;
        this.limit = limit;
    }

    /** Reads the result back, so that a call that could not run as it was made is refused while its caller can act. */
    byte[] write(DurableMethod method, @Nullable Object[] arguments) {
        Limited out = new Limited();
        String change;
        try {
            writeTo(out, method, arguments);
            byte[] payload = out.bytes.toByteArray();
            change = firstChange(arguments, read(method, payload));
            if (change == null) {
                return payload;
            }
        } catch (Credentials.Found found) {
            throw refusal(
                    method, "a " + found.getMessage() + " may hold credentials. Pass the user's name instead", null);
        } catch (IOException | RuntimeException failure) {
            throw refusal(
                    method,
                    out.full
                            ? "its arguments take more than the " + limit
                                    + " bytes of pool.durable.max-payload. Pass a reference instead"
                            : "its arguments cannot be written as JSON and read back by their declared types",
                    failure);
        }
        throw refusal(
                method,
                change + ". Declare the exact type, and let Jackson see each field or mark it transient or @JsonIgnore",
                null);
    }

    private void writeTo(OutputStream out, DurableMethod method, @Nullable Object[] arguments) throws IOException {
        out.write(OPENING);
        for (int position = 0; position < arguments.length; position++) {
            if (position > 0) {
                out.write(',');
            }
            Credentials.refuse(arguments[position]);
            json.write(arguments[position], method.parameterTypes().get(position), out);
        }
        out.write(']');
        out.write('}');
    }

    private static @Nullable String firstChange(@Nullable Object[] arguments, @Nullable Object[] copies) {
        for (int position = 0; position < arguments.length; position++) {
            String difference = Likeness.difference(arguments[position], copies[position]);
            if (difference != null) {
                return "argument " + (position + 1) + " would change on its way through JSON: " + difference;
            }
        }
        return null;
    }

    private static IllegalArgumentException refusal(DurableMethod method, String reason, @Nullable Exception cause) {
        return new IllegalArgumentException(
                "The durable call '" + method.storedName() + "' was not stored: " + reason, cause);
    }

    @Nullable
    Object[] read(DurableMethod method, byte[] payload) throws IOException {
        List<Type> types = method.parameterTypes();
        try (Json.Reader reader = json.read(payload)) {
            for (String token : OPENING_TOKENS) {
                if (!token.equals(reader.next())) {
                    throw new IOException("The stored call is not in version 1 of the format");
                }
            }
            @Nullable Object[] arguments = new Object[types.size()];
            int position = 0;
            while (reader.next() != null && !reader.isEndOfArray() && position < arguments.length) {
                arguments[position] = reader.value(types.get(position));
                position++;
            }
            if (position < arguments.length || !reader.isEndOfArray()) {
                throw new IOException("The stored call does not have the method's " + arguments.length + " arguments");
            }
            return arguments;
        }
    }

    /** Stops at the limit, so that a huge argument is never held as JSON. */
    private final class Limited extends OutputStream {

        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        boolean full;

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] values, int offset, int length) throws IOException {
            if ((long) bytes.size() + length > limit) {
                full = true;
                throw new IOException("The payload is too large");
            }
            bytes.write(values, offset, length);
        }
    }
}
