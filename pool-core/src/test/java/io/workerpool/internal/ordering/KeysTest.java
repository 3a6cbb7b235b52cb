package io.workerpool.internal.ordering;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.Priority;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class KeysTest {

    @Test
    void keyHoldsWhileTheMapIsTrimmed() throws InterruptedException {
        Lanes lanes = new Lanes();
        Keys keys = new Keys(lanes, () -> {});
        Key key = new Key("order", 1);
        AtomicBoolean done = new AtomicBoolean();
        Thread trimmer = new Thread(() -> {
            while (!done.get()) {
                keys.trim();
            }
        });
        trimmer.start();
        try {
            for (int round = 0; round < 200_000; round++) {
                Entry first = new Entry(key);
                Entry second = new Entry(key);
                keys.offer(key, first);
                keys.offer(key, second);

                assertThat(lanes.poll()).isSameAs(first);
                assertThat(lanes.poll()).isNull();
                keys.leave(second);
                keys.leave(first);
            }
        } finally {
            done.set(true);
            trimmer.join();
        }
    }

    private static final class Entry extends KeyTicket implements Placed {

        Entry(Key key) {
            super(key);
        }

        @Override
        protected Placed task() {
            return this;
        }

        @Override
        protected Priority priority() {
            return Priority.NORMAL;
        }

        @Override
        public void placedAt(Segment segment, int slot) {}
    }
}
