package io.workerpool.internal.waiting;

import org.jspecify.annotations.Nullable;

/** A thread that runs a pool's tasks: a worker, or a spare in the place of one that waits. */
public final class Runner implements Obstacle {

    private static final ThreadLocal<Runner> CURRENT = new ThreadLocal<>();

    /** Only ends the walk when tasks wait for each other in a circle. */
    private static final int LONGEST_CHAIN = 10_000;

    final Places places;

    /** 0 for a worker. A spare is one deeper than the runner that waits for its task. */
    final int depth;

    private final Thread thread = Thread.currentThread();

    // Both are written under the lock in Deadlocks. Volatile: pairs with the reads here, which do without it.
    volatile @Nullable Watch watch;
    volatile @Nullable Spare standIn;

    /** Volatile: pairs with isHeldUpBy() on other closing threads. */
    volatile boolean exitingJvm;

    private Runner(Places places, int depth) {
        this.places = places;
        this.depth = depth;
    }

    /** Makes the calling thread a worker of a pool, for the rest of its life. */
    public static Runner enterAsWorker(Places places) {
        return enter(places, 0);
    }

    static Runner enter(Places places, int depth) {
        Runner runner = new Runner(places, depth);
        CURRENT.set(runner);
        return runner;
    }

    /** Returns null on a thread that belongs to no pool. */
    public static @Nullable Runner current() {
        return CURRENT.get();
    }

    /** Ends the calling thread's time in its pool. A factory's thread may go on to do other things. */
    public static void leave() {
        CURRENT.remove();
    }

    public boolean isWaiting() {
        return watch != null;
    }

    public Thread thread() {
        return thread;
    }

    /**
     * Waits until the spare that took this runner's place is done. A timed or interrupted wait can end before it is,
     * and starting the next task then would exceed the capacity.
     */
    public void awaitStandIn() {
        Spare spare = standIn;
        if (spare != null) {
            spare.awaitEnd();
        }
    }

    /** Tells whether this runner's task cannot end before {@code other}'s does, or before the JVM has exited. */
    public boolean isHeldUpBy(@Nullable Runner other) {
        Runner runner = this;
        for (int step = 0; step < LONGEST_CHAIN; step++) {
            if (runner == other || runner.exitingJvm) {
                return true;
            }
            Watch watching = runner.watch;
            if (watching == null) {
                return false;
            }
            if (other != null && watching.wait.awaitsAllOf(other.places)) {
                return true;
            }
            if (!(watching.wait.obstacle() instanceof Runner next)) {
                return false;
            }
            runner = next;
        }
        return false;
    }
}
