package io.workerpool.sample;

import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.annotation.Bean;

/** The pools are listed in {@code application.yml}; nothing here has to enable them. */
@SpringBootApplication
public class SampleApplication {

    public static void main(String[] arguments) {
        SpringApplication.run(SampleApplication.class, arguments);
    }

    /** With a database server, {@code spring.datasource.url} would take the place of this bean and the folder. */
    @Bean
    DataSource dataSource(DatabaseFolder folder) {
        return DataSourceBuilder.create().url(folder.jdbcUrl()).username("SA").build();
    }
}
