package io.workerpool.spring.endpoint;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/** Passes the {@link RequestPath} to the operations under WebFlux, where they have no access to the request. */
final class RequestPathFilter implements WebFilter {

    private final @Nullable PathPattern operations;

    /** Takes null if the endpoint is not exposed on the web. */
    RequestPathFilter(@Nullable String endpointPath) {
        operations = endpointPath == null ? null : PathPatternParser.defaultInstance.parse(endpointPath + "/*/**");
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (operations == null || !operations.matches(request.getPath().pathWithinApplication())) {
            return chain.filter(exchange);
        }
        MultiValueMap<String, String> query = new LinkedMultiValueMap<>(request.getQueryParams());
        query.put(
                RequestPath.FIELD,
                List.of(
                        request.getPath().value(),
                        requireNonNullElse(request.getURI().getRawQuery(), "")));
        ServerHttpRequest withPath = new ServerHttpRequestDecorator(request) {
            @Override
            public MultiValueMap<String, String> getQueryParams() {
                return query;
            }
        };
        return chain.filter(exchange.mutate().request(withPath).build());
    }
}
