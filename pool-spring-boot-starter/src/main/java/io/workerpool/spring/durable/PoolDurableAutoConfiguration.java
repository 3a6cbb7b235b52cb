package io.workerpool.spring.durable;

import com.github.kagkarlsson.scheduler.Scheduler;
import io.workerpool.spring.config.PoolAutoConfiguration;
import io.workerpool.spring.contract.StoredCalls;
import io.workerpool.spring.contract.Transactions;
import io.workerpool.spring.support.PoolSetupException;
import javax.sql.DataSource;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;

/** Offers a store to durable methods. Its beans are no db-scheduler types, so an application's own scheduler stays as it is. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@ConditionalOnClass({Scheduler.class, JdbcTemplate.class})
public final class PoolDurableAutoConfiguration {

    @Bean(StoredCalls.BEAN)
    Store workerPoolStore(ObjectProvider<OpenStore> opened) {
        return new Store(opened::getObject);
    }

    /** Spring asks for such factories before it makes ordinary beans. */
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static DurableListenerFactory workerPoolDurableListenerFactory(ObjectProvider<OpenStore> opened) {
        return new DurableListenerFactory(opened);
    }

    @Bean
    @Lazy
    @DependsOnDatabaseInitialization
    OpenStore workerPoolOpenStore(
            ConfigurableListableBeanFactory beans, Transactions transactions, Environment environment) {
        DurableSettings settings = DurableSettings.read(environment);
        Json json = Json.of(beans, beans.getBeanClassLoader());
        NamedBeanHolder<DataSource> dataSource;
        try {
            dataSource = beans.resolveNamedBean(DataSource.class);
        } catch (NoUniqueBeanDefinitionException several) {
            throw new PoolSetupException(
                    "Durable calls need one DataSource, but there are " + several.getBeanNamesFound() + ".",
                    "Mark as @Primary the one whose transactions make the calls.");
        } catch (NoSuchBeanDefinitionException none) {
            throw new PoolSetupException(
                    "Durable calls need a DataSource, and the application has none.",
                    "Add spring-boot-starter-jdbc and a driver, and set spring.datasource.url.");
        }
        beans.registerDependentBean(dataSource.getBeanName(), "workerPoolOpenStore");
        return new OpenStore(dataSource.getBeanInstance(), transactions, json, settings);
    }
}
