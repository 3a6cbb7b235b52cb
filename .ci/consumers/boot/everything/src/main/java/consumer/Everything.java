package consumer;

import io.micrometer.tracing.Tracer;
import org.slf4j.MDC;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An application with every optional library. It checks itself, and fails if a check does. */
@SpringBootApplication
public class Everything {

    @RestController
    static class Orders {

        private final Mailer mailer;
        private final Tracer tracer;

        Orders(Mailer mailer, Tracer tracer) {
            this.mailer = mailer;
            this.tracer = tracer;
        }

        @GetMapping("/order")
        String order() {
            try (var entry = MDC.putCloseable("order", "7")) {
                return mailer.describe(7).join() + " "
                        + tracer.currentSpan().context().traceId();
            }
        }
    }

    @Bean
    SecurityFilterChain security(HttpSecurity http) throws Exception {
        return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                .httpBasic(Customizer.withDefaults())
                .csrf(csrf -> csrf.disable())
                .build();
    }

    public static void main(String[] arguments) throws Exception {
        try (var context = SpringApplication.run(Everything.class, arguments)) {
            new Checks(context).runAll();
        }
        System.out.println("All checks passed");
    }
}
