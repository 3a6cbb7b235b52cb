package io.workerpool.internal.support;

/** The ways in which a task gives its room back. */
public enum Ending {
    SUCCEEDED,
    FAILED,
    TIMED_OUT_RUNNING,
    TIMED_OUT_WAITING,
    CANCELLED_RUNNING,
    CANCELLED_WAITING,
    /** It had taken room, but was then refused, so it does not count as accepted. */
    REFUSED
}
