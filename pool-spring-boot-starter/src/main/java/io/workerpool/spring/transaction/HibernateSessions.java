package io.workerpool.spring.transaction;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.orm.jpa.EntityManagerHolder;

/** Reads a bound entity manager. With Spring's settings its session keeps a connection from first use to its close. */
final class HibernateSessions {

    private HibernateSessions() {}

    static boolean isConnected(Object holder) {
        SessionImplementor session = sessionOf(holder);
        return session != null
                && session.getJdbcCoordinator().getLogicalConnection().isPhysicallyConnected();
    }

    /** A provider of tenants' connections may have switched this one to another schema or database. */
    static boolean isIdleOn(DataSource source, Object factory, Object holder) {
        if (!(factory instanceof EntityManagerFactoryInfo info) || !isConnected(holder)) {
            return false;
        }
        DataSource used = info.getDataSource() instanceof TransactionAwareDataSourceProxy proxy
                ? proxy.getTargetDataSource()
                : info.getDataSource();
        SessionImplementor session = requireNonNull(sessionOf(holder));
        return source.equals(used)
                && !session.isTransactionInProgress()
                && !session.getFactory().getSessionFactoryOptions().isMultiTenancyEnabled();
    }

    static Connection connectionOf(Object holder) {
        return requireNonNull(sessionOf(holder))
                .getJdbcCoordinator()
                .getLogicalConnection()
                .getPhysicalConnection();
    }

    private static @Nullable SessionImplementor sessionOf(Object holder) {
        try {
            EntityManager entities = ((EntityManagerHolder) holder).getEntityManager();
            return entities.isOpen() ? entities.unwrap(SessionImplementor.class) : null;
        } catch (IllegalStateException | PersistenceException noSession) {
            // The holder has only a stateless agent, or the provider is another.
            return null;
        }
    }
}
