package io.workerpool.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.workerpool.Pool;
import io.workerpool.spring.Http.Answer;
import java.lang.management.ManagementFactory;
import java.util.Base64;
import javax.management.JMException;
import javax.management.ObjectName;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.assertj.core.api.MapAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;

/** Who can reach the endpoint and its page, where, and who can write. */
@ExtendWith(OutputCaptureExtension.class)
class EndpointAccessTest {

    private static final String EXPOSED = "management.endpoints.web.exposure.include=*";
    private static final String WRITABLE = "management.endpoint.pools.access=unrestricted";
    private static final String LOGGED = "logging.level.io.workerpool.spring.config.Steering=info";
    private static final String PAUSE = "{\"paused\": true}";
    private static final String PAGE = "/live/index.html";
    private static final String USER = "ada\nERROR forged";

    @EnableWebSecurity
    static class MvcSecurity {
        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            return http.authorizeHttpRequests(requests -> requests.requestMatchers("/actuator/pools/**")
                            .authenticated()
                            .anyRequest()
                            .permitAll())
                    .httpBasic(Customizer.withDefaults())
                    .csrf(csrf -> csrf.ignoringRequestMatchers("/actuator/pools/**"))
                    .build();
        }

        @Bean
        InMemoryUserDetailsManager users() {
            return new InMemoryUserDetailsManager(user());
        }
    }

    @EnableWebFluxSecurity
    static class WebFluxSecurity {
        @Bean
        SecurityWebFilterChain chain(ServerHttpSecurity http) {
            return http.authorizeExchange(requests -> requests.pathMatchers("/actuator/pools/**")
                            .authenticated()
                            .anyExchange()
                            .permitAll())
                    .httpBasic(Customizer.withDefaults())
                    .csrf(ServerHttpSecurity.CsrfSpec::disable)
                    .build();
        }

        @Bean
        MapReactiveUserDetailsService users() {
            return new MapReactiveUserDetailsService(user());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "SERVLET, other=1",
        "REACTIVE, other=1",
        "SERVLET, management.endpoints.access.default=unrestricted",
        "SERVLET, management.endpoints.enabled-by-default=true",
        "SERVLET, management.endpoint.pools.enabled=true",
        "SERVLET, management.endpoints.access.max-permitted=read-only " + WRITABLE
    })
    void withoutItsOwnAccessKeyTheEndpointOnlyReads(WebApplicationType type, String properties) throws JMException {
        try (var context = onWebAndJmx(type).with(properties.split(" ")).start()) {
            Http http = Http.server(context, "/actuator/pools");

            assertThat(http.get("").json("$.writable")).isEqualTo(false);
            assertThat(http.get(PAGE).status()).isEqualTo(200);
            assertJmx("pool", "default").containsEntry("state", "running");

            assertThat(http.post("/default", PAUSE).status()).isIn(403, 405);
            assertThatThrownBy(() -> jmx("pause", "default")).hasMessageFindingMatch("no operation|read-only");
            assertThat(context.getBean(Pool.class).isPaused()).isFalse();

            assertThatThrownBy(() -> jmx("retryCall", "default", "1")).hasMessageFindingMatch("no operation|read-only");
            assertThatThrownBy(() -> jmx("deleteCall", "default", "1"))
                    .hasMessageFindingMatch("no operation|read-only");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "SERVLET, management.endpoints.web.exposure.exclude=pools",
        "REACTIVE, management.endpoints.web.exposure.exclude=pools",
        "SERVLET, management.endpoint.pools.access=none",
        "SERVLET, management.endpoint.pools.enabled=false",
        "SERVLET, management.endpoints.access.default=none"
    })
    void thePageGoesWithTheEndpoint(WebApplicationType type, String property) {
        try (var context = onWebAndJmx(type).with(property).start()) {
            Http http = Http.server(context, "/actuator/pools");

            assertThat(http.get("").status()).isEqualTo(404);
            assertThat(http.get(PAGE).status()).isEqualTo(404);
        }
    }

    @Test
    void nothingIsExposedByDefault() {
        try (var context = App.fullyConfigured().withWebServer().start()) {
            assertThat(Http.server(context, "/actuator/pools").get(PAGE).status())
                    .isEqualTo(404);
            assertThat(context.containsBean("workerPoolEndpoint")).isFalse();
        }
    }

    @Test
    void jmxReadsAndWritesWithNoWebServer(CapturedOutput log) throws JMException {
        try (var context = withJmx(App.fullyConfigured())
                .with(WRITABLE, LOGGED, "management.endpoints.access.default=none")
                .start()) {
            Pool pool = context.getBean(Pool.class);

            assertJmx("pools").containsEntry("writable", true);
            assertJmx("pause", "default").containsEntry("state", "paused");
            assertJmx("resume", "default").containsEntry("state", "running");
            jmx("resize", "default", 2, 5);
            assertThatThrownBy(() -> jmx("resize", "default", 4, -1)).hasMessageContaining("at least 0, but was -1");
            assertThatThrownBy(() -> jmx("pool", "emial")).hasMessageContaining("no pool 'emial'");

            assertThat(pool.capacity()).isEqualTo(2);
            assertThat(pool.queueCapacity()).isEqualTo(5);
            assertThat(log).contains("Pool 'default' was changed over JMX: paused from false to true");
        }
    }

    @ParameterizedTest
    @CsvSource({"SERVLET, server.servlet.context-path", "REACTIVE, spring.webflux.base-path"})
    void theEndpointFollowsTheContextPathAndItsOwn(WebApplicationType type, String contextPath) {
        try (var context = onWeb(type)
                .with(WRITABLE, contextPath + "=/shop")
                .with("management.endpoints.web.base-path=/ops", "management.endpoints.web.path-mapping.pools=work")
                .start()) {
            assertServed(context, Http.server(context, "/shop/ops/work"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void aManagementPortTakesTheEndpointOffTheMainOne(WebApplicationType type) {
        try (var context = onWeb(type)
                .with(WRITABLE, "management.server.port=0", "management.server.address=127.0.0.1")
                // Tomcat and Netty are both on this class path, and each offers a reactive management server.
                .with("spring.main.allow-bean-definition-overriding=true")
                .start()) {
            assertServed(context, Http.management(context, "/actuator/pools"));
            assertThat(Http.server(context, "/actuator/pools").get(PAGE).status())
                    .isEqualTo(404);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void securityGuardsThePageAndTheLogNamesWhoWrote(WebApplicationType type, CapturedOutput log) {
        Class<?> security = type == WebApplicationType.SERVLET ? MvcSecurity.class : WebFluxSecurity.class;
        String[] login = {"Authorization", "Basic " + Base64.getEncoder().encodeToString((USER + ":pw").getBytes(UTF_8))
        };
        try (var context = onWeb(type).and(security).with(WRITABLE, LOGGED).start()) {
            Http http = Http.server(context, "/actuator/pools");

            assertThat(http.get("").status()).isEqualTo(401);
            assertThat(http.get(PAGE).status()).isEqualTo(401);
            assertThat(http.post("/default", PAUSE).status()).isEqualTo(401);

            assertThat(http.get(PAGE, login).status()).isEqualTo(200);
            assertThat(http.post("/default", PAUSE, login).status()).isEqualTo(200);
            assertThat(log).contains("over HTTP by 'ada\\u000aERROR forged': paused from false to true");
        }
    }

    private static void assertServed(ConfigurableApplicationContext context, Http http) {
        assertThat(http.get("").json("$.pools[0].name")).isEqualTo("default");
        assertThat(http.get(PAGE).type()).startsWith("text/html");
        assertThat(http.get("/live/uPlot.iife.min.js").status()).isEqualTo(200);

        Answer signpost = http.get("/live", "Accept", "text/html,application/xml;q=0.9,*/*;q=0.8");
        assertThat(signpost.status()).isEqualTo(404);
        assertThat(signpost.type()).startsWith("text/html");
        assertThat(signpost.body()).contains("url=live/index.html");

        http.post("/default", PAUSE);
        assertThat(context.getBean(Pool.class).isPaused()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"SERVLET, /admin", "REACTIVE, /admin", "REACTIVE, /"})
    void onlyThePathChoosesThePoolWhereverTheEndpointIsMapped(WebApplicationType type, String base) {
        try (var context = App.fullyConfigured()
                .withWebServer(type)
                .with(EXPOSED, WRITABLE, "pool.instances.a=", "pool.instances.b=")
                .with(
                        "management.server.port=0",
                        "management.server.address=127.0.0.1",
                        "management.server.base-path=/inner",
                        "management.endpoints.web.base-path=" + base,
                        "management.endpoints.web.path-mapping.pools=workers",
                        "spring.main.allow-bean-definition-overriding=true")
                .start()) {
            Http http = Http.management(context, ("/inner" + base + "/workers").replace("//", "/"));

            assertThat(http.post("/a?name=b", PAUSE).status()).isEqualTo(400);
            assertThat(http.post("/a", "{\"name\": \"b\", \"paused\": true}").status())
                    .isEqualTo(400);
            assertThat(http.post("/a", PAUSE).status()).isEqualTo(200);
            assertThat(context.getBean(Pools.class).all())
                    .extracting(Pool::isPaused)
                    .containsExactly(true, false);
        }
    }

    private static UserDetails user() {
        return User.withUsername(USER).password("{noop}pw").roles("OPS").build();
    }

    private static App onWeb(WebApplicationType type) {
        return App.fullyConfigured().withWebServer(type).with(EXPOSED);
    }

    private static App onWebAndJmx(WebApplicationType type) {
        return withJmx(onWeb(type));
    }

    static App withJmx(App app) {
        return app.with("spring.jmx.enabled=true", "management.endpoints.jmx.exposure.include=*");
    }

    static MapAssert<String, Object> assertJmx(String operation, Object... arguments) throws JMException {
        return assertThat(jmx(operation, arguments))
                .asInstanceOf(InstanceOfAssertFactories.map(String.class, Object.class));
    }

    static Object jmx(String operation, Object... arguments) throws JMException {
        return ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("org.springframework.boot:type=Endpoint,name=Pools"),
                        operation,
                        arguments,
                        null);
    }
}
