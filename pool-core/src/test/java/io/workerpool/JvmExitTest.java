package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JvmExitTest {

    @ParameterizedTest
    @ValueSource(strings = {"return", "shutdown", "close"})
    void pendingWorkKeepsTheJvmAliveAndAnIdlePoolDoesNot(String ending) throws Exception {
        assertThat(ChildJvm.run(PendingWork.class, ending)).isEqualTo(new ChildJvm(0, List.of("task", "follow-up")));
    }

    @Test
    void taskThatOutlastsAGraceDoesNotHoldTheJvm() throws Exception {
        assertThat(ChildJvm.run(StubbornTask.class)).isEqualTo(new ChildJvm(0, List.of("false")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"close", "grace"})
    void taskMayCallSystemExitThoughAHookClosesItsPool(String ending) throws Exception {
        assertThat(ChildJvm.run(ExitingTask.class, ending)).isEqualTo(new ChildJvm(7, List.of("queued", "closed")));
    }

    @Test
    void whatAHookCutsOffIsReportedThoughTheJdksLoggingHasClosed() throws Exception {
        assertThat(ChildJvm.run(CutOffInAHook.class).output())
                .anyMatch(line -> line.contains("Pool 'late' was cut off"))
                .anyMatch(line -> line.contains("InterruptedException"));
    }

    @Test
    void anApplicationWhoseClassLoaderIsClosedDoesNotHoldTheJvm() throws Exception {
        assertThat(ChildJvm.run(
                        Undeployed.class,
                        ChildJvm.locationOf(Pool.class).toUri().toString()))
                .isEqualTo(new ChildJvm(0, List.of()));
    }

    static final class Undeployed {

        public static void main(String[] arguments) throws Exception {
            System.setErr(System.out);
            URLClassLoader loader =
                    new URLClassLoader(
                            new URL[] {URI.create(arguments[0]).toURL()}, ClassLoader.getPlatformClassLoader()) {
                        @Override
                        protected Class<?> findClass(String name) throws ClassNotFoundException {
                            // Only a round needs this one, so the outcome does not depend on when the first round
                            // comes.
                            if (name.endsWith("$Sighting")) {
                                throw new ClassNotFoundException(name);
                            }
                            return super.findClass(name);
                        }
                    };
            // An application that has logged before has the classes to go on logging.
            Class.forName("io.workerpool.internal.Log", true, loader);
            ExecutorService pool = (ExecutorService) loader.loadClass(Pool.class.getName())
                    .getMethod("of", int.class, int.class)
                    .invoke(null, 1, 0);
            CountDownLatch started = new CountDownLatch(1);
            pool.execute(() -> {
                started.countDown();
                new Semaphore(0).acquireUninterruptibly();
            });
            started.await();
        }
    }

    static final class CutOffInAHook {

        public static void main(String[] arguments) throws InterruptedException {
            System.setErr(System.out);
            Logger root = Logger.getLogger("");
            Pool pool = Pool.builder("late").build();
            CountDownLatch started = new CountDownLatch(1);
            pool.addTask(() -> {
                started.countDown();
                new CountDownLatch(1).await();
            });
            started.await();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                while (root.getHandlers().length > 0) {
                    Thread.onSpinWait();
                }
                pool.close(Duration.ZERO);
            }));
            System.exit(0);
        }
    }

    static final class PendingWork {

        public static void main(String[] arguments) {
            Pool first = Pool.builder("first").minWorkers(1).build();
            Pool second = Pool.builder("second").minWorkers(1).build();
            first.addTask(() -> {
                printSlowly("task");
                second.addTask(() -> printSlowly("follow-up"));
            });
            switch (arguments[0]) {
                case "shutdown" -> first.shutdown();
                case "close" -> first.close();
                default -> {}
            }
        }

        /** Slow enough for a JVM that nothing holds to have exited. */
        private static void printSlowly(String line) throws InterruptedException {
            Thread.sleep(700);
            System.out.println(line);
        }
    }

    static final class StubbornTask {

        public static void main(String[] arguments) throws InterruptedException {
            Logs.capture();
            Pool pool = Pool.of(1, 0);
            CountDownLatch started = new CountDownLatch(1);
            pool.addTask(() -> {
                started.countDown();
                new Gate().passIgnoringInterrupts();
            });
            started.await();
            System.out.println(pool.close(Duration.ZERO));
        }
    }

    static final class ExitingTask {

        public static void main(String[] arguments) {
            Pool pool = Pool.of(1, 5);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                if (arguments[0].equals("close")) {
                    pool.close();
                } else {
                    pool.close(Duration.ofDays(1));
                }
                System.out.println("closed");
            }));
            pool.addTask(() -> {
                pool.addTask(() -> System.out.println("queued"));
                System.exit(7);
            });
        }
    }
}
