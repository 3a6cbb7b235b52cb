package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class AttributeMistakesTest {

    static class Texts {
        @PooledAsync(key = "${key:}", queueTimeout = "${wait:}", runTimeout = "${run:}")
        void send(String order) {}
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key=#order.(    | does not parse             | [#order, #p0, #a0]
            key=#ordre.id   | #ordre names no parameter  | [#order, #p0, #a0]
            key=#order + #p1 | #p1 names no parameter    | [#order, #p0, #a0]
            key=order.id    | order names no parameter   | [#order, #p0, #a0]
            key=@ids.of(#p0) | @ids names no parameter   | [#order, #p0, #a0]
            key=null        | which is always null       | [#order, #p0, #a0]
            key=daily-report | daily names no parameter  | or 'daily-report' in single quotes
            key=#order = 1  | assigns a value            | [#order, #p0, #a0]
            key=#order.n++  | assigns a value            | [#order, #p0, #a0]
            key=--#order.n  | assigns a value            | [#order, #p0, #a0]
            key=#p0.concat(order) | order names no parameter | [#order, #p0, #a0]
            key=#p0[order.id] | order names no parameter | [#order, #p0, #a0]
            run=30          | runTimeout = "30"          | with a unit
            wait=-1s        | queueTimeout = "-1s"       | positive duration
            """)
    void aBadTextStopsTheStartEvenOnALazyBean(String property, String problem, String remedy) {
        assertThat(App.of(Texts.class)
                        .with(property, "spring.main.lazy-initialization=true")
                        .failure())
                .contains("Texts.send(String)", problem, remedy);
    }

    static class NoAttempts {
        @PooledAsync(attempts = 0)
        void send(String order) {}
    }

    static class NegativeLimit {
        @PooledAsync(key = "#order", keyLimit = -1)
        void send(String order) {}
    }

    static class LimitWithoutKey {
        @PooledAsync(keyLimit = 2)
        void send(String order) {}
    }

    static class ArrayKey {
        @PooledAsync(key = "#orders")
        void send(String[] orders) {}
    }

    @Test
    void aKeyThatIsDeclaredAsAnArrayStopsTheStart() {
        assertThat(App.of(ArrayKey.class).failure()).contains("ArrayKey.send(String[])", "which is an array");
    }

    static Stream<Arguments> numbers() {
        return Stream.of(
                arguments(NoAttempts.class, "attempts = 0"),
                arguments(NegativeLimit.class, "keyLimit = -1"),
                arguments(LimitWithoutKey.class, "a keyLimit but no key"));
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void aBadNumberStopsTheStart(Class<?> bean, String problem) {
        assertThat(App.of(bean).failure()).contains(bean.getName() + ".send(String)", problem);
    }
}
