package io.workerpool;

/** Which waiting tasks start first. No level starves: when all are backed up, each gets at least 1 start in 20. */
public enum Priority {
    /** Before the others. */
    HIGH,

    /** The level of a task that names none. */
    NORMAL,

    /** After the others. */
    LOW
}
