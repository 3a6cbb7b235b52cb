package io.workerpool.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL server of a test's own, on loopback, from the programs that Debian's package installs. */
public final class Postgres implements AutoCloseable {

    private static final Path VERSIONS = Path.of("/usr/lib/postgresql");

    /** The server refuses to run as root. */
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final Path programs;
    private final Path folder;
    private final int port;
    private final Thread stopAtExit = new Thread(this::stopAndDelete);
    private final AtomicInteger databases = new AtomicInteger();

    private Postgres(Path programs) throws IOException {
        this.programs = programs;
        this.folder = Files.createTempDirectory("postgres");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            this.port = free.getLocalPort();
        }
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
        Runtime.getRuntime().addShutdownHook(stopAtExit);
        run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
        start();
    }

    /** Skips the calling test where PostgreSQL is not installed, except in CI. */
    public static Postgres create() throws IOException {
        Optional<Path> programs = Optional.empty();
        if (Files.isDirectory(VERSIONS)) {
            try (Stream<Path> versions = Files.list(VERSIONS)) {
                programs = versions.map(version -> version.resolve("bin"))
                        .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                        .max(Comparator.naturalOrder());
            }
        }
        if (programs.isEmpty() && !"true".equals(System.getenv("CI"))) {
            String reason = "Skipping a test of durable calls: PostgreSQL is not installed in " + VERSIONS;
            System.err.println(reason);
            Assumptions.abort(reason);
        }
        return new Postgres(programs.orElseThrow(() -> new IllegalStateException("CI needs PostgreSQL")));
    }

    /** Returns the JDBC URL of a new, empty database. */
    public String newDatabase() throws SQLException {
        String name = "test" + databases.incrementAndGet();
        try (Connection connection = DriverManager.getConnection(url("postgres"));
                Statement statement = connection.createStatement()) {
            statement.execute("create database " + name);
        }
        return url(name);
    }

    public void start() {
        run(
                "pg_ctl",
                "start",
                "--wait",
                "--log=" + folder.resolve("server.log"),
                "--options=-c listen_addresses=127.0.0.1 -c unix_socket_directories= -p " + port);
    }

    /** Stops the server as a power cut would: it drops its clients, and must recover when it starts again. */
    public void crash() {
        run("pg_ctl", "stop", "--wait", "--mode=immediate");
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
        stopAndDelete();
    }

    private void stopAndDelete() {
        if (Files.exists(folder.resolve("data/postmaster.pid"))) {
            crash();
        }
        FileSystemUtils.deleteRecursively(folder.toFile());
    }

    private String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=postgres";
    }

    private void run(String program, String... arguments) {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.add(programs.resolve(program).toString());
        command.add("--pgdata=" + folder.resolve("data"));
        command.addAll(List.of(arguments));
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed: " + output);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
