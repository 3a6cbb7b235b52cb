package io.workerpool.property;

import java.time.Duration;

/** One line of a client's script. The action takes its choices, such as a size or a victim, from {@code number}. */
record Step(Action action, Body body, int number) {

    static final int LARGEST_NUMBER = 15;

    Duration time() {
        return Duration.ofNanos(20_000L * number);
    }

    @Override
    public String toString() {
        return action + "/" + body + "/" + number;
    }
}
