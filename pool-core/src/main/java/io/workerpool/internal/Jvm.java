package io.workerpool.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The state of the JVM, and Java 21's virtual threads, reached from code that is compiled for Java 17. */
final class Jvm {

    static final boolean HAS_ONE_PROCESSOR = Runtime.getRuntime().availableProcessors() == 1;

    /** Null before Java 21. */
    private static final @Nullable MethodHandle IS_VIRTUAL = findIsVirtual();

    private static final long ERROR_BACKOFF_NANOS = 20_000_000;

    /**
     * Loading a class takes memory, even one of the JDK's that this class loader has not been asked for yet. These are
     * needed halfway through steps that cannot be repeated, and for getting over an error.
     */
    @SuppressWarnings("UnusedVariable")
    private static final List<Class<?>> LOADED_AHEAD = List.of(
            Job.class,
            Tasks.class,
            Log.class,
            LockSupport.class,
            Thread.class,
            System.class,
            Math.class,
            Objects.class,
            OutOfMemoryError.class,
            CompletionException.class);

    private Jvm() {}

    /** Tells whether the shutdown hooks have been started. */
    static boolean isExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}, "never-a-hook"));
            return false;
        } catch (IllegalStateException shutdownInProgress) {
            return true;
        }
    }

    /** Pauses before a step is repeated that must not be lost, and that failed for want of memory or the like. */
    static void backOff() {
        LockSupport.parkNanos(ERROR_BACKOFF_NANOS);
    }

    static boolean hasVirtualThreads() {
        return IS_VIRTUAL != null;
    }

    static boolean isOnVirtualThread() {
        try {
            return IS_VIRTUAL != null && (boolean) IS_VIRTUAL.invokeExact(Thread.currentThread());
        } catch (Error error) {
            throw error;
        } catch (Throwable impossible) {
            throw new AssertionError("Thread.isVirtual() threw", impossible);
        }
    }

    /** Returns a factory of virtual threads that inherit no thread locals. */
    static ThreadFactory virtualThreads() {
        try {
            Class<?> builderType = Class.forName("java.lang.Thread$Builder");
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            builderType
                    .getMethod("inheritInheritableThreadLocals", boolean.class)
                    .invoke(builder, false);
            return (ThreadFactory) builderType.getMethod("factory").invoke(builder);
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError("This JVM has no virtual threads", missing);
        }
    }

    private static @Nullable MethodHandle findIsVirtual() {
        try {
            return Runtime.version().feature() < 21
                    ? null
                    : MethodHandles.publicLookup()
                            .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError("This JVM has no virtual threads", missing);
        }
    }
}
