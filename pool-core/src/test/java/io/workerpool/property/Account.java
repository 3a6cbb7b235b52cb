package io.workerpool.property;

/** What the test knows of some tasks that it handed in. It is read once the pool is idle. */
interface Account {

    /** Checks how each task ended, and adds that to what the pool's counts must say. */
    void settle(Expected expected);

    /** Returns how many accepted tasks without a future have not run. */
    int neverRan();
}
