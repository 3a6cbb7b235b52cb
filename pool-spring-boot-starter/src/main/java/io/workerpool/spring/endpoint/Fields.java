package io.workerpool.spring.endpoint;

import static java.util.Objects.requireNonNullElse;

import io.workerpool.spring.config.Change;
import io.workerpool.spring.settings.Names;
import io.workerpool.spring.settings.Numbers;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a request sent in its body or query. A field may be spelt in any way that its setting may. */
final class Fields {

    record Page(String after, int size) {}

    private static final String CAPACITY = "capacity";
    private static final String QUEUE_CAPACITY = "queueCapacity";
    private static final String PAUSED = "paused";
    private static final List<String> OF_A_CHANGE = List.of(CAPACITY, QUEUE_CAPACITY, PAUSED);

    private static final String AFTER = "after";
    private static final String SIZE = "size";

    /** Boot mixes the path's selectors in with the fields. They are the parameters' names in {@link WebOperations}. */
    private static final List<String> POOL_PATH = List.of("name");

    private static final List<String> PART_PATH = List.of("name", "part");
    private static final List<String> CALL_PATH = List.of("name", "part", "id");

    /** Spring Security adds the one to the address that it returns to after a login, and reads its token from the other. */
    private static final List<String> OF_SPRING_SECURITY = List.of("continue", "_csrf");

    private final Map<String, ?> sent;
    private final @Nullable Object fromFilter;

    Fields(Map<String, ?> sent) {
        this.sent = new LinkedHashMap<>(sent);
        this.fromFilter = this.sent.remove(RequestPath.FIELD);
        OF_SPRING_SECURITY.forEach(this.sent::remove);
    }

    /** Refuses the request if a field has replaced one of the selectors. */
    void requireFromPath(String... selectors) {
        RequestPath.require(List.of(selectors), fromFilter);
    }

    Change toChange() {
        Map<String, String> texts = texts(POOL_PATH, OF_A_CHANGE);
        if (texts.isEmpty()) {
            throw Refusal.badRequest("There is nothing to change. Send a JSON object with any of " + OF_A_CHANGE);
        }
        return new Change(count(texts, CAPACITY), count(texts, QUEUE_CAPACITY), flag(texts, PAUSED));
    }

    Page toPage() {
        Map<String, String> texts = texts(PART_PATH, List.of(AFTER, SIZE));
        return new Page(texts.getOrDefault(AFTER, ""), requireNonNullElse(count(texts, SIZE), FailedCalls.USUAL_PAGE));
    }

    /** Otherwise a POST of {"delete": true} would run the call again. */
    void requireNone() {
        if (!CALL_PATH.containsAll(sent.keySet())) {
            throw Refusal.badRequest("This request takes no fields. POST retries the call, and DELETE deletes it");
        }
    }

    private Map<String, String> texts(List<String> selectors, List<String> known) {
        Map<String, String> texts = new HashMap<>();
        sent.forEach((key, value) -> {
            if (!selectors.contains(key) && texts.put(fieldSpelt(key, known), String.valueOf(value)) != null) {
                throw Refusal.badRequest(fieldSpelt(key, known) + " is given twice");
            }
        });
        return texts;
    }

    private static String fieldSpelt(String key, List<String> known) {
        return known.stream()
                .filter(field -> Names.same(field, key))
                .findFirst()
                .orElseThrow(() -> Refusal.badRequest("There is no field '" + key + "'. The fields are " + known));
    }

    private static @Nullable Integer count(Map<String, String> texts, String field) {
        String text = texts.get(field);
        if (text == null) {
            return null;
        }
        return Numbers.parse(text)
                .orElseThrow(() -> Refusal.badRequest(field + " must be a whole number of at most " + Integer.MAX_VALUE
                        + ", " + Numbers.SPELLING + ", but was '" + text + "'"));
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
