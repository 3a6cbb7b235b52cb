package io.workerpool.property;

import java.time.Duration;

/** One line of a client's script. The action takes its choices, such as a size or a victim, from {@code number}. */
record Step(Action action, Body body, Options options, int number) {

    static final int LARGEST_NUMBER = 15;

    Step withoutOptions() {
        return new Step(action, body, Options.PLAIN, number);
    }

    Duration time() {
        return Duration.ofNanos(20_000L * number);
    }

    @Override
    public String toString() {
        return action + "/" + body + "/" + options + "/" + number;
    }
}
