package io.workerpool.internal.waiting;

/** What must move for a wait to end: one thread, or any of a pool's. */
public sealed interface Obstacle permits Runner, Places {}
