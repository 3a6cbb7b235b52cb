package io.workerpool.internal.support;

/** The state of the JVM itself. */
public final class Jvm {

    public static final boolean HAS_ONE_PROCESSOR = Runtime.getRuntime().availableProcessors() == 1;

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
