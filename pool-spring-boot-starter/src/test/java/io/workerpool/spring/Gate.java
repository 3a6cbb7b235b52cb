package io.workerpool.spring;

import java.util.concurrent.CountDownLatch;

/** Holds tasks until the test opens it. Closing opens it, so that a failed test leaves no task behind. */
final class Gate implements AutoCloseable {

    private final CountDownLatch reached = new CountDownLatch(1);
    private final CountDownLatch opened = new CountDownLatch(1);

    void pass() throws InterruptedException {
        reached.countDown();
        opened.await();
    }

    void awaitReached() throws InterruptedException {
        reached.await();
    }

    void open() {
        opened.countDown();
    }

    @Override
    public void close() {
        open();
    }
}
