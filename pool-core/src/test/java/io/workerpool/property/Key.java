package io.workerpool.property;

/** The keys that tasks share. There are few, so that they meet. */
enum Key {
    SINGLE(1),
    OTHER_SINGLE(1),
    PAIR(2),
    TRIPLE(3);

    final int limit;

    Key(int limit) {
        this.limit = limit;
    }
}
