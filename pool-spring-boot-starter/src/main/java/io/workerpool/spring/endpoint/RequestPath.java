package io.workerpool.spring.endpoint;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.PathContainer.PathSegment;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/**
 * The path that a request really has, which is all that a security rule sees. An operation cannot trust its selectors,
 * because Boot lets a field replace the selector of that name: one of the body, and in Boot 3 one of the query.
 */
final class RequestPath {

    /** The field in which {@link RequestPathFilter} passes the path and the query. No field of a body is a list. */
    static final String FIELD = "workerPoolRequestPath";

    private static final Pattern SELECTOR_IN_QUERY = Pattern.compile("(^|&)(name|part|id)=");

    private RequestPath() {}

    /** Refuses the request unless its path ends with exactly these segments, and its query names no others. */
    static void require(List<String> selectors, @Nullable Object fromFilter) {
        if (RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes servlet) {
            HttpServletRequest request = servlet.getRequest();
            require(selectors, request.getRequestURI(), requireNonNullElse(request.getQueryString(), ""));
        } else if (fromFilter instanceof List<?> parts && parts.size() == 2) {
            require(selectors, parts.get(0).toString(), parts.get(1).toString());
        } else if (fromFilter != null) {
            throw refusal();
        }
    }

    private static void require(List<String> selectors, String path, String query) {
        if (!endsWith(path, selectors) || SELECTOR_IN_QUERY.matcher(query).find()) {
            throw refusal();
        }
    }

    private static Refusal refusal() {
        return Refusal.badRequest("Only the path can choose a pool or a call. Leave out the fields name, part and id");
    }

    private static boolean endsWith(String path, List<String> selectors) {
        List<String> segments = PathContainer.parsePath(path).elements().stream()
                .filter(PathSegment.class::isInstance)
                .map(segment -> ((PathSegment) segment).valueToMatch())
                .toList();
        int start = segments.size() - selectors.size();
        return start >= 0 && segments.subList(start, segments.size()).equals(selectors);
    }
}
