package io.workerpool;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** A thread outside any pool, and the outcome of the call that it makes. */
final class Caller<T> extends FutureTask<T> {

    private final Thread thread = new Thread(this, "caller");

    private Caller(Callable<T> call) {
        super(call);
    }

    static <T> Caller<T> start(Callable<T> call) {
        Caller<T> caller = new Caller<>(call);
        caller.thread.setDaemon(true);
        caller.thread.start();
        return caller;
    }

    static Caller<Void> startTask(Task call) {
        return start(() -> {
            call.run();
            return null;
        });
    }

    boolean isParked() {
        Thread.State state = thread.getState();
        return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
    }

    void interrupt() {
        thread.interrupt();
    }
}
