package io.workerpool.spring.endpoint;

import io.workerpool.spring.config.Change;
import io.workerpool.spring.config.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a write request sent. A field may be spelt in any way that its setting may. */
final class Fields {

    private static final String CAPACITY = "capacity";
    private static final String QUEUE_CAPACITY = "queueCapacity";
    private static final String PAUSED = "paused";
    private static final List<String> KNOWN = List.of(CAPACITY, QUEUE_CAPACITY, PAUSED);

    /** Boot mixes the path's selector in with the fields. */
    private static final String SELECTOR = "name";

    private final Map<String, ?> sent;

    Fields(Map<String, ?> sent) {
        this.sent = sent;
    }

    Change toChange() {
        Map<String, String> texts = new HashMap<>();
        sent.forEach((key, value) -> {
            if (!key.equals(SELECTOR) && texts.put(fieldSpelt(key), String.valueOf(value)) != null) {
                throw Refusal.badRequest(fieldSpelt(key) + " is given twice");
            }
        });
        if (texts.isEmpty()) {
            throw Refusal.badRequest("There is nothing to change. Send a JSON object with any of " + KNOWN);
        }
        return new Change(count(texts, CAPACITY), count(texts, QUEUE_CAPACITY), flag(texts, PAUSED));
    }

    private static String fieldSpelt(String key) {
        return KNOWN.stream()
                .filter(field -> Names.same(field, key))
                .findFirst()
                .orElseThrow(() -> Refusal.badRequest("There is no field '" + key + "'. The fields are " + KNOWN));
    }

    private static @Nullable Integer count(Map<String, String> texts, String field) {
        String text = texts.get(field);
        try {
            return text == null ? null : Integer.valueOf(text);
        } catch (NumberFormatException notACount) {
            throw Refusal.badRequest(
                    field + " must be a whole number of at most " + Integer.MAX_VALUE + ", but was '" + text + "'");
        }
    }

    private static @Nullable Boolean flag(Map<String, String> texts, String field) {
        String text = texts.get(field);
        if (text == null) {
            return null;
        }
        if (!text.equals("true") && !text.equals("false")) {
            throw Refusal.badRequest(field + " must be true or false, but was '" + text + "'");
        }
        return Boolean.valueOf(text);
    }
}
