package io.workerpool.internal.support;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;

/** Says in a log where a thread is. */
public final class Stacks {

    private Stacks() {}

    /** Returns indented lines, each with its line break in front. */
    public static String describe(Thread thread, int frames) {
        return Arrays.stream(thread.getStackTrace())
                .limit(frames)
                .map(frame -> "\n    at " + frame)
                .collect(joining("", "\n  " + thread.getName() + " is " + thread.getState(), ""));
    }
}
