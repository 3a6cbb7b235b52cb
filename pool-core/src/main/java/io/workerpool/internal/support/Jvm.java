package io.workerpool.internal.support;

/** The state of the JVM itself. */
public final class Jvm {

    private Jvm() {}

    /** Tells whether the shutdown hooks have been started. */
    public static boolean isExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}, "never-a-hook"));
            return false;
        } catch (IllegalStateException shutdownInProgress) {
            return true;
        }
    }
}
