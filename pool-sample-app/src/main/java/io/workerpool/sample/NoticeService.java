package io.workerpool.sample;

import io.workerpool.spring.DurableCall;
import io.workerpool.spring.PooledAsync;
import org.springframework.stereotype.Service;

/** Each call is a row in the database until it has succeeded, so it runs at least once, and perhaps again. */
@Service
class NoticeService {

    /** Names the two workers, to show the way that an upload took. */
    record Notice(String image, String madeBy, String sentBy) {}

    /** What a visitor wants to go wrong. */
    enum Mishap {
        NONE,
        AFTER_POSTING,
        EVERY_TIME
    }

    private final Board board;
    private final Listeners listeners;

    NoticeService(Board board, Listeners listeners) {
        this.board = board;
        this.listeners = listeners;
    }

    /** Writing to a slow listener blocks, so it has a pool of its own, and takes no worker from the thumbnails. */
    @PooledAsync(value = "notices", durable = "announce-thumbnail")
    public void announce(String image, String madeBy) {
        if (board.postOnce(DurableCall.current().id(), "A thumbnail of " + image + " is ready")) {
            listeners.send(new Notice(image, madeBy, Thread.currentThread().getName()));
        }
    }

    @PooledAsync(value = "notices", durable = "post-notice")
    public void post(String text, Mishap mishap) {
        DurableCall call = DurableCall.current();
        if (mishap == Mishap.EVERY_TIME) {
            throw new IllegalStateException("The notice '" + text + "' was asked to fail in every attempt");
        }
        board.postOnce(call.id(), text);
        if (mishap == Mishap.AFTER_POSTING && call.attempt() == 1) {
            throw new IllegalStateException("The notice is posted, but its call fails, as it would in a crash");
        }
    }
}
