package io.workerpool.sample;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** The clients that get notices, as server-sent events. */
@RestController
class Listeners {

    private static final long NO_TIMEOUT = 0;

    private final Set<SseEmitter> listeners = ConcurrentHashMap.newKeySet();

    @GetMapping("/notices")
    SseEmitter listen() throws IOException {
        var listener = new SseEmitter(NO_TIMEOUT);
        listener.onCompletion(() -> listeners.remove(listener));
        listener.send(SseEmitter.event().comment("listening"));
        listeners.add(listener);
        return listener;
    }

    void send(Object notice) {
        listeners.removeIf(listener -> !deliver(notice, listener));
    }

    /** A graceful shutdown would otherwise wait for these requests, which never end. */
    @EventListener(ContextClosedEvent.class)
    void hangUp() {
        listeners.forEach(SseEmitter::complete);
    }

    private static boolean deliver(Object notice, SseEmitter listener) {
        try {
            listener.send(notice, MediaType.APPLICATION_JSON);
            return true;
        } catch (IOException | IllegalStateException gone) {
            return false;
        }
    }
}
