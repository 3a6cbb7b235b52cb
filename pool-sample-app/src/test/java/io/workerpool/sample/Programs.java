package io.workerpool.sample;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;

/** Programs that a test needs, and that a developer's machine may lack. */
final class Programs {

    private Programs() {}

    /** Skips the test if the program is missing, except in CI, where that is a failure. */
    static File require(String path) {
        var program = new File(path);
        if (program.canExecute()) {
            return program;
        }
        if ("true".equals(System.getenv("CI"))) {
            throw new AssertionError(path + " is missing, and CI skips no test");
        }
        String message = "SKIPPED: browser tests that need " + path + ", which is not installed";
        System.err.println(message); // Maven does not print the reason for a skip.
        return abort(message);
    }
}
