package io.workerpool;

/** The kind of thread that a pool's workers are. */
public enum Threads {
    /** Ordinary threads of the operating system. */
    PLATFORM,

    /** Virtual threads, for many tasks that mostly wait. They need Java 21 or later. */
    VIRTUAL
}
