package io.workerpool.sample;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.stereotype.Component;

/**
 * Keeps the database's files to one process. HSQLDB's own lock file outlives a killed process and holds up the next
 * start, so this takes the operating system's lock, which ends with its process.
 */
@Component
final class DatabaseFolder implements AutoCloseable {

    static final class InUse extends IllegalStateException {

        private static final long serialVersionUID = 1;

        InUse(Path folder) {
            super("Another sample is using the database in " + folder + ".");
        }
    }

    static final class InUseAnalyzer extends AbstractFailureAnalyzer<InUse> {
        @Override
        protected FailureAnalysis analyze(Throwable failure, InUse cause) {
            return new FailureAnalysis(
                    cause.getMessage(),
                    "Stop it, or give this one a folder of its own with --sample.database=<folder>.",
                    cause);
        }
    }

    private final Path folder;
    private final FileChannel lock;

    DatabaseFolder(@Value("${sample.database}") String path) throws IOException {
        folder = Files.createDirectories(Path.of(path).toAbsolutePath());
        lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new InUse(folder);
        }
    }

    /** With no write delay a commit is on disk when it returns, and with MVCC readers do not wait for writers. */
    String jdbcUrl() {
        return "jdbc:hsqldb:file:" + folder.resolve("sample")
                + ";hsqldb.write_delay=false;hsqldb.tx=mvcc;hsqldb.lock_file=false;shutdown=true";
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
