package io.workerpool.internal;

/** The monitor or a timer: a thread that never runs users' code, and inherits nothing from whoever starts it. */
final class ServiceThread extends Thread {

    @SuppressWarnings("ThreadPriorityCheck") // It only undoes what the thread inherits.
    ServiceThread(String name, boolean daemon, Runnable body) {
        super(null, body, name, 0, false);
        setDaemon(daemon);
        setPriority(NORM_PRIORITY);
        setContextClassLoader(null);
    }
}
