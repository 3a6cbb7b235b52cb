package io.workerpool.spring.durable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.workerpool.spring.contract.DurableMethod;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.ResolvableType;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.CredentialsContainer;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.util.ClassUtils;

/** Each case runs on every Jackson that is present, and each reads what the other wrote. */
class PayloadsTest {

    private static final int LIMIT = 4096;
    private static final List<Payloads> VERSIONS = Stream.<Json>concat(
                    Stream.of(new Jackson2()),
                    ClassUtils.isPresent("tools.jackson.databind.ObjectMapper", null)
                            ? Stream.of(new Jackson3())
                            : Stream.empty())
            .map(json -> new Payloads(json, LIMIT))
            .toList();
    private static final AtomicBoolean LOADED = new AtomicBoolean();

    record Case(Type type, Object value) {
        @Override
        public String toString() {
            return type.getTypeName();
        }
    }

    record Item(String name, BigDecimal price) {}

    record Box<T>(T content, Optional<String> note) {}

    record Counted(String name, int count) {}

    enum Colour {
        RED {
            @Override
            public String toString() {
                return "a warm one";
            }
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(value = Circle.class, name = "circle"))
    interface Shape {}

    record Circle(double radius) implements Shape {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
    interface ByClass {}

    record Named(int size) implements ByClass {}

    static class NeverLoaded implements ByClass {
        static {
            LOADED.set(true);
        }
    }

    static class Letter {
        public String text = "hello";

        @JsonIgnore
        public Object cache = new Object();
    }

    static class Registered extends Letter {
        public int number = 7;
    }

    static class Secretive {
        public String shown = "shown";
        int hidden;
    }

    static class Login implements CredentialsContainer {
        public String password = "secret";

        @Override
        public void eraseCredentials() {
            password = null;
        }
    }

    static Stream<Case> faithful() {
        Item item = new Item("tea", new BigDecimal("1.50"));
        ZonedDateTime twiceThatNight = ZonedDateTime.parse("2026-10-25T02:30+02:00[Europe/Zurich]");
        Stream<Case> plain = Stream.of(
                        item,
                        new BigDecimal("1E+3"),
                        new BigDecimal("0.1000000000000000000000000000000"),
                        BigInteger.TEN.pow(40),
                        Long.MIN_VALUE,
                        Long.MAX_VALUE,
                        Double.MAX_VALUE,
                        Double.MIN_VALUE,
                        -0.0,
                        Double.NaN,
                        Double.NEGATIVE_INFINITY,
                        Float.MAX_VALUE,
                        '\0',
                        "",
                        "nul \0, lone \ud800 and \udc00, pair \ud83d\ude00, \u2028 \uffff \"]} é",
                        Instant.parse("2026-01-02T03:04:05.123456789Z"),
                        Instant.MAX,
                        OffsetDateTime.parse("2026-01-02T03:04:05.000000001+05:45"),
                        OffsetTime.parse("03:04-08:00"),
                        twiceThatNight,
                        twiceThatNight.withLaterOffsetAtOverlap(),
                        LocalDate.MIN,
                        LocalDateTime.parse("2026-01-02T03:04"),
                        YearMonth.of(2026, 1),
                        DayOfWeek.MONDAY,
                        Duration.ofSeconds(-1, 1),
                        Period.of(1, 2, 3),
                        UUID.randomUUID(),
                        URI.create("mailto:a@example.com"),
                        new byte[] {0, -1},
                        new long[][] {{1}, {}},
                        new Item[] {item, null})
                .map(value -> new Case(value.getClass(), value));
        return Stream.concat(
                plain,
                Stream.of(
                        new Case(String.class, null),
                        new Case(Item.class, null),
                        new Case(long.class, 1L),
                        new Case(Colour.class, Colour.RED),
                        new Case(ZoneId.class, ZoneId.of("Asia/Kathmandu")),
                        new Case(Shape.class, new Circle(2)),
                        new Case(Object.class, Map.of("plain", List.of(1, "two", true))),
                        new Case(generic(List.class, Item.class), Arrays.asList(item, null)),
                        new Case(generic(Map.class, Long.class, Item.class), Map.of(1L, item)),
                        new Case(generic(Map.class, Colour.class, Long.class), Map.of(Colour.RED, 1L)),
                        new Case(generic(Map.class, String.class, Long.class), Map.of("\0\ud83d\ude00", 1L)),
                        new Case(generic(Box.class, Long.class), new Box<>(1L, Optional.empty())),
                        new Case(generic(Optional.class, Item.class), Optional.of(item)),
                        new Case(generic(Optional.class, Item.class), Optional.empty())));
    }

    @ParameterizedTest
    @MethodSource("faithful")
    void anArgumentComesBackEqual(Case argument) throws IOException {
        DurableMethod method = taking(argument.type(), argument.type());
        Object[] arguments = {argument.value(), argument.value()};
        for (Payloads writer : VERSIONS) {
            for (Payloads reader : VERSIONS) {
                assertThat(reader.read(method, writer.write(method, arguments))).isEqualTo(arguments);
            }
        }
    }

    static Stream<Case> unfaithful() {
        Secretive secretive = new Secretive();
        secretive.hidden = 1;
        SortedSet<String> backwards = new TreeSet<>(Comparator.reverseOrder());
        backwards.add("a");
        return Stream.of(
                new Case(Letter.class, new Registered()),
                new Case(generic(List.class, Letter.class), List.of(new Registered())),
                new Case(Secretive.class, secretive),
                new Case(Object.class, 1L),
                new Case(Object.class, new Item("tea", BigDecimal.ONE)),
                new Case(Number.class, new BigDecimal("1.10")),
                new Case(generic(Map.class, String.class, Object.class), Map.of("at", Instant.EPOCH)),
                new Case(generic(Map.class, Object.class, String.class), Map.of(1, "one")),
                new Case(generic(Optional.class, String.class), null),
                new Case(generic(SortedSet.class, String.class), backwards));
    }

    @ParameterizedTest
    @MethodSource("unfaithful")
    void anArgumentThatWouldChangeIsRefused(Case argument) {
        assertRefused(argument, "would change");
    }

    @Test
    void theRefusalSaysWhereButNotWhat() {
        Secretive secretive = new Secretive();
        secretive.hidden = 4711;
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> VERSIONS.get(0).write(taking(int.class, Secretive.class), new Object[] {1, secretive}))
                .withMessageContainingAll("'send'", "argument 2", "hidden")
                .withMessageNotContaining("4711");
    }

    @Test
    void aSetKeepsItsOrderAndAHashTableNeedNot() throws IOException {
        Set<Integer> ordered = new LinkedHashSet<>(List.of(3, 1, 2));
        Map<Integer, Letter> roomy = new HashMap<>(1024);
        List.of(17, 2, 33).forEach(key -> roomy.put(key, new Letter()));
        Set<Letter> letters = new HashSet<>(roomy.values());
        DurableMethod method = taking(
                generic(Set.class, Integer.class),
                generic(HashMap.class, Integer.class, Letter.class),
                generic(HashSet.class, Letter.class));
        for (Payloads payloads : VERSIONS) {
            Object[] read = payloads.read(method, payloads.write(method, new Object[] {ordered, roomy, letters}));
            assertThat(read[0]).hasToString("[3, 1, 2]");
        }
    }

    @Test
    void credentialsAreRefused() {
        Authentication user = new TestingAuthenticationToken("ann", "secret");
        assertRefused(new Case(Authentication.class, user), "credentials");
        assertRefused(new Case(Object.class, user), "credentials");
        assertRefused(new Case(SecurityContext.class, new SecurityContextImpl()), "credentials");
        assertRefused(new Case(generic(List.class, Login.class), List.of(new Login())), "credentials");
        assertRefused(new Case(generic(List.class, Authentication.class), List.of(user)), "not stored");
    }

    @Test
    void noClassIsLoadedByANameInARow() {
        assertRefused(new Case(ByClass.class, new Named(1)), "read back");
        assertRefused(new Case(Class.class, String.class), "read back");
        String name = '"' + PayloadsTest.class.getName() + "$NeverLoaded\"";
        assertUnreadable(ByClass.class, row("{\"@class\":" + name + "}"));
        assertUnreadable(Class.class, row(name));
        assertUnreadable(generic(Map.class, Class.class, Long.class), row("{" + name + ":1}"));
        assertThat(LOADED).isFalse();
    }

    @Test
    void theLimitIsExactAndCountsBytes() {
        String fits = "é" + "x".repeat(LIMIT - row("\"é\"").getBytes(UTF_8).length);
        for (Payloads payloads : VERSIONS) {
            assertThat(payloads.write(taking(String.class), new Object[] {fits}))
                    .hasSize(LIMIT);
        }
        assertRefused(new Case(String.class, fits + "x"), "4096 bytes of pool.durable.max-payload");
    }

    @Test
    void aCallWithoutArgumentsHasAVersionToo() throws IOException {
        for (Payloads payloads : VERSIONS) {
            byte[] payload = payloads.write(taking(), new Object[0]);
            assertThat(payload).asString(UTF_8).isEqualTo(row(""));
            assertThat(payloads.read(taking(), payload)).isEmpty();
        }
    }

    @Test
    void aRecordMayLoseAComponentAndGainOneThatCanBeNull() throws IOException {
        for (Payloads payloads : VERSIONS) {
            assertThat(payloads.read(
                            taking(Item.class),
                            row("{\"name\":\"tea\",\"gone\":1}").getBytes(UTF_8)))
                    .containsExactly(new Item("tea", null));
        }
        assertUnreadable(Counted.class, row("{\"name\":\"tea\"}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1,2", "null", "1.5", "\"one\"", "4294967296", "[1]"})
    void argumentsThatNoLongerFitAreNotGuessedAt(String arguments) {
        assertUnreadable(int.class, row(arguments));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"version\":2,\"arguments\":[1]}", "{\"version\":1,\"arguments\":[1"})
    void anotherFormatIsNotGuessedAt(String payload) {
        assertUnreadable(int.class, payload);
    }

    private static void assertRefused(Case argument, String reason) {
        for (Payloads payloads : VERSIONS) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> payloads.write(taking(argument.type()), new Object[] {argument.value()}))
                    .withMessageContaining(reason);
        }
    }

    private static void assertUnreadable(Type type, String payload) {
        for (Payloads payloads : VERSIONS) {
            assertThatException().isThrownBy(() -> payloads.read(taking(type), payload.getBytes(UTF_8)));
        }
    }

    private static String row(String arguments) {
        return "{\"version\":1,\"arguments\":[" + arguments + "]}";
    }

    private static Type generic(Class<?> type, Class<?>... arguments) {
        return ResolvableType.forClassWithGenerics(type, arguments).getType();
    }

    /** Payloads ask a method only for its name and its types. */
    private static DurableMethod taking(Type... types) {
        return (DurableMethod) Proxy.newProxyInstance(
                PayloadsTest.class.getClassLoader(),
                new Class<?>[] {DurableMethod.class},
                (proxy, asked, arguments) -> asked.getName().equals("storedName") ? "send" : List.of(types));
    }
}
