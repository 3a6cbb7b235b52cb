package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StuckTaskTest extends PoolFixture {

    /** Longer than two of the pool's rounds. */
    private static final Duration SOME_ROUNDS = Duration.ofMillis(500);

    @Test
    void aStuckTaskIsLoggedOnceAndCountedUntilItEnds() throws Exception {
        Pool pool = impatientPool();
        Gate gate = gate();
        CompletableFuture<Void> future = pool.submitTask(new Named(gate, () -> "import"));

        eventually(() -> pool.stats().stuckTasks() == 1);
        assertThat(pool.awaitIdle(SOME_ROUNDS)).isFalse();

        assertThat(Logs.onlyMessageAbout(pool))
                .contains("is stuck: import has run for more than", pool.name() + "-1 is WAITING", "Gate.pass");
        assertThat(pool.runningTasks()).singleElement().satisfies(task -> {
            assertThat(task.name()).isEqualTo("import");
            assertThat(task.stuck()).isTrue();
            assertThat(task.runningFor()).isGreaterThanOrEqualTo(BRIEFLY);
            assertThat(task.thread().getName()).isEqualTo(pool.name() + "-1");
        });

        gate.open();
        resultOf(future);
        assertThat(statsOnceIdle(pool).stuckTasks()).isZero();
        assertThat(pool.runningTasks()).isEmpty();
    }

    @Test
    void eachStuckTaskOfAWorkerIsLoggedAlsoWithoutAName() throws Exception {
        Pool pool = impatientPool();
        for (int tasks = 1; tasks <= 2; tasks++) {
            Gate gate = occupy(pool);
            eventually(() -> pool.stats().stuckTasks() == 1);
            gate.open();
            statsOnceIdle(pool);
            assertThat(Logs.about(pool)).hasSize(tasks);
        }
    }

    @Test
    void noTaskIsStuckBeforeTheLimitOrWithoutOne() throws Exception {
        List<Pool> pools = List.of(
                pool(1, 0, builder -> builder.stuckAfter(FOREVER)),
                pool(1, 0, builder -> builder.stuckAfter(Duration.ZERO)));
        pools.forEach(this::occupy);

        assertThat(pools.get(0).awaitIdle(SOME_ROUNDS)).isFalse();

        for (Pool pool : pools) {
            assertThat(pool.runningTasks()).extracting(RunningTask::stuck).containsExactly(false);
            assertThat(pool.stats().stuckTasks()).isZero();
            assertThat(Logs.about(pool)).isEmpty();
        }
    }

    @Test
    void runningTasksAreNamedByTheirClassAndListedOldestFirst() throws Exception {
        Pool pool = pool(4, 0);
        Gate gate = gate();
        List<Task> submissions = List.of(
                () -> assertThat(pool.submit(new Talkative(gate))).isNotDone(),
                () -> pool.withKey("secret").addTask(new Named(gate, () -> "keyed")),
                () -> assertThat(pool.submit(gate::pass)).isNotDone(),
                () -> pool.addTask(gate::pass));
        for (int index = 0; index < submissions.size(); index++) {
            submissions.get(index).run();
            gate.awaitArrivals(index + 1);
            assertThat(pool.runningTasks()).hasSize(index + 1);
        }

        assertThat(pool.runningTasks())
                .extracting(RunningTask::name)
                .containsExactly(
                        Talkative.class.getName(),
                        "keyed",
                        "a lambda in " + getClass().getName(),
                        "");
    }

    @Test
    void aTaskOfAMapIsNamedAfterItsFunction() throws Exception {
        Pool pool = pool(1, 0);
        Gate gate = gate();
        Caller<List<Boolean>> reader =
                Caller.start(() -> pool.map(Stream.of(gate), Gate::pass).toList());
        gate.awaitArrivals(1);

        assertThat(pool.runningTasks())
                .extracting(RunningTask::name)
                .containsExactly("a lambda in " + getClass().getName());
        gate.open();
        resultOf(reader);
    }

    @Test
    void anInterceptedTaskKeepsItsNameAndItsToStringIsNeverLogged() {
        Pool pool = impatientPool();
        pool.addInterceptor(Wrapper::new);
        pool.addTask(new Named(gate(), () -> null));

        eventually(() -> pool.stats().stuckTasks() == 1);

        assertThat(Logs.onlyMessageAbout(pool)).contains(Named.class.getName()).doesNotContain("secret");
    }

    @Test
    void aNameThatThrowsAnErrorHidesNoStuckTask() {
        Pool pool = impatientPool();
        pool.withKey("k").addTask(new Named(gate(), () -> {
            throw new NoClassDefFoundError("broken");
        }));

        eventually(() -> !pool.runningTasks().isEmpty() && pool.stats().stuckTasks() == 1);

        assertThat(Logs.onlyMessageAbout(pool)).contains("is stuck: " + Named.class.getName());
    }

    @Test
    void aNameStaysOnItsLineOfTheLog() {
        Pool pool = impatientPool();
        pool.withKey("k").addTask(new Named(gate(), () -> "one\r\ntwo"));

        eventually(() -> pool.stats().stuckTasks() == 1);

        assertThat(Logs.onlyMessageAbout(pool)).contains("one  two");
    }

    @Test
    void aPoolKeepsNoRetiredWorkerThatWasOnceStuck() {
        Pool pool = pool(1, 0, builder -> builder.stuckAfter(BRIEFLY).idleTimeout(Duration.ZERO));
        Gate gate = occupy(pool);
        eventually(() -> pool.stats().stuckTasks() == 1);
        WeakReference<Thread> worker =
                new WeakReference<>(pool.runningTasks().get(0).thread());

        gate.open();

        eventually(() -> {
            Thread.sleep(200); // A full collection stops the tests beside this one.
            System.gc();
            return worker.get() == null;
        });
    }

    private Pool impatientPool() {
        return pool(1, 0, builder -> builder.stuckAfter(BRIEFLY));
    }

    private record Named(Gate gate, Supplier<String> naming) implements Task, NamedTask {

        @Override
        public void run() {
            gate.passUnlessInterrupted();
        }

        @Override
        public String name() {
            return naming.get();
        }

        @Override
        public String toString() {
            return "secret";
        }
    }

    private record Wrapper(Task task) implements Task {

        @Override
        public void run() throws Exception {
            task.run();
        }
    }

    private record Talkative(Gate gate) implements Callable<Boolean> {

        @Override
        public Boolean call() throws InterruptedException {
            return gate.pass();
        }

        @Override
        public String toString() {
            return "secret";
        }
    }
}
