package io.workerpool.internal.support;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.ThreadFactory;

/** Java 21's virtual threads, reached from code that is compiled for Java 17. */
public final class VirtualThreads {

    public static final boolean AVAILABLE = Runtime.version().feature() >= 21;

    private static final MethodHandle IS_VIRTUAL = findIsVirtual();

    private VirtualThreads() {}

    public static boolean isCurrent() {
        try {
            return (boolean) IS_VIRTUAL.invokeExact(Thread.currentThread());
        } catch (Error error) {
            throw error;
        } catch (Throwable impossible) {
            throw new AssertionError("Thread.isVirtual() threw", impossible);
        }
    }

    /** Returns a factory of threads that inherit no thread locals. */
    public static ThreadFactory factory() {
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

    private static MethodHandle findIsVirtual() {
        if (!AVAILABLE) {
            return MethodHandles.dropArguments(MethodHandles.constant(boolean.class, false), 0, Thread.class);
        }
        try {
            return MethodHandles.publicLookup()
                    .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError("This JVM has no virtual threads", missing);
        }
    }
}
