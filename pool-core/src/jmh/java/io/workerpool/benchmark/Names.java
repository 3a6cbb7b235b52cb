package io.workerpool.benchmark;

import java.util.Arrays;
import java.util.Locale;

/** How constants are spelt on the command line and in reports: {@code JDK_ARRAY} is {@code jdk-array}. */
final class Names {

    private Names() {}

    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static <E extends Enum<E>> E parse(Class<E> type, String name) {
        E[] constants = type.getEnumConstants();
        return Arrays.stream(constants)
                .filter(constant -> of(constant).equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is not one of "
                        + Arrays.stream(constants).map(Names::of).toList()));
    }
}
