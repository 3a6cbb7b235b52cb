package io.workerpool.benchmark;

import java.util.List;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;

/** Starts Boot applications that have all their auto-configuration but what the test class path brings in. */
final class Applications {

    @EnableAutoConfiguration
    static class Everything {}

    private Applications() {}

    static SpringApplicationBuilder of(boolean withStarter, Class<?>... beans) {
        List<String> excluded = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.startsWith("org.springframework.cloud.")
                        || (!withStarter && name.startsWith("io.workerpool.")))
                .toList();
        return new SpringApplicationBuilder(Everything.class)
                .sources(beans)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties("logging.level.root=warn", "spring.autoconfigure.exclude=" + String.join(",", excluded));
    }
}
