package io.workerpool.property;

import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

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

    /** Two of the keys are whole numbers, whose type changes from one call to the next. */
    Object value() {
        if (this == SINGLE || this == TRIPLE) {
            return this;
        }
        List<Number> forms = List.of((byte) limit, (short) limit, limit, (long) limit, BigInteger.valueOf(limit));
        return forms.get(ThreadLocalRandom.current().nextInt(forms.size()));
    }
}
