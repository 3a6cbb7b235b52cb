package io.workerpool;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds tasks until a test opens it. A pool cannot see this wait. */
final class Gate {

    private final CountDownLatch opened = new CountDownLatch(1);
    private final AtomicInteger arrivals = new AtomicInteger();
    private final AtomicInteger interrupts = new AtomicInteger();

    /** Returns true, so that it serves as a callable too. */
    boolean pass() throws InterruptedException {
        arrivals.incrementAndGet();
        try {
            opened.await();
            return true;
        } catch (InterruptedException interrupt) {
            interrupts.incrementAndGet();
            throw interrupt;
        }
    }

    boolean passUnlessInterrupted() {
        try {
            return pass();
        } catch (InterruptedException counted) {
            return false;
        }
    }

    void passIgnoringInterrupts() {
        while (!passUnlessInterrupted()) {}
    }

    void open() {
        opened.countDown();
    }

    int arrivals() {
        return arrivals.get();
    }

    int interrupts() {
        return interrupts.get();
    }

    void awaitArrivals(int count) {
        PoolFixture.eventually(() -> arrivals() >= count);
    }

    void awaitInterrupts(int count) {
        PoolFixture.eventually(() -> interrupts() >= count);
    }
}
