package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;

class EndpointTest {
    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void poolsAreReadAndChanged(WebApplicationType type) {
        try (var context = App.fullyConfigured()
                .withWebServer(type)
                .with("management.endpoints.web.exposure.include=*", "management.endpoint.pools.access=unrestricted")
                .start()) {
            Http http = Http.server(context, "/actuator/pools");
            assertThat(http.get("").json("$.pools[0].name")).isEqualTo("default");
            assertThat(http.get("/default").json("$.runningOmitted")).isEqualTo(0);
            assertThat(http.post("/default", "{\"queue-capacity\": 3}").json("$.stats.queueCapacity"))
                    .isEqualTo(3);
            assertThat(http.get("/live/uPlot.min.css").type()).startsWith("text/css");
            assertThat(http.get("/live").body()).contains("live/index.html");
            assertThat(http.get("").body()).contains("\"wait\"");
        }
    }
}
