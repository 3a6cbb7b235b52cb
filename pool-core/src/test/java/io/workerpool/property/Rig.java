package io.workerpool.property;

import io.workerpool.Pool;

/** A pool under test, with its settings and its failure handler. */
record Rig(Pool pool, Shape shape, Reports reports) {}
