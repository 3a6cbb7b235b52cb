package io.workerpool.sample;

import io.workerpool.spring.PooledAsync;
import org.springframework.stereotype.Service;

@Service
class NoticeService {

    /** Names the two workers, to show the way that an upload took. */
    record Notice(String image, String madeBy, String sentBy) {}

    private final Listeners listeners;

    NoticeService(Listeners listeners) {
        this.listeners = listeners;
    }

    /** Writing to a slow listener blocks, so it has a pool of its own, and takes no worker from the thumbnails. */
    @PooledAsync("notices")
    public void announce(String image, String madeBy) {
        listeners.send(new Notice(image, madeBy, Thread.currentThread().getName()));
    }
}
