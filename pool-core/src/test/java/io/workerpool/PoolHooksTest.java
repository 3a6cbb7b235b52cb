package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.workerpool.spi.PoolHooks;
import io.workerpool.spi.Reservation;
import io.workerpool.spi.WaitPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class PoolHooksTest extends PoolFixture {

    private final AtomicInteger runs = new AtomicInteger();

    private static PoolHooks hooksOf(Pool pool) {
        return PoolHooks.of(pool).orElseThrow();
    }

    @Test
    void aReservationWaitsForRoomAndTakesNone() throws Exception {
        Pool pool = pool(1, 0);
        Gate gate = fill(pool);
        Caller<Reservation> caller = waitingSubmitter(pool, () -> hooksOf(pool).reserve(WaitPolicy.NONE));
        gate.open();

        try (Reservation unused = resultOf(caller)) {
            assertThat(pool.tryAddTask(NOTHING)).isTrue();
            assertThat(pool.awaitIdle(BRIEFLY)).isFalse();
        }
        assertThat(statsOnceIdle(pool).accepted()).isEqualTo(2);
    }

    @Test
    void reservedTasksGoBeyondTheBoundAndOthersDoNot() throws Exception {
        Pool pool = pool(1, 1, builder -> builder.submitTimeout(Duration.ZERO));
        Gate gate;
        try (Reservation reservation = hooksOf(pool).reserve(WaitPolicy.NONE)) {
            gate = fill(pool);
            reservation.use(() -> List.of(1, 2, 3).forEach(unused -> pool.addTask(runs::incrementAndGet)));

            assertThatThrownBy(() -> pool.addTask(NOTHING)).isInstanceOf(PoolFullException.class);
            assertThatThrownBy(() -> hooksOf(pool).reserve(WaitPolicy.NONE)).isInstanceOf(PoolFullException.class);
        }
        assertThat(pool.queueDepth()).isEqualTo(4);
        gate.open();
        statsOnceIdle(pool);
        assertThat(runs).hasValue(3);
    }

    @Test
    void anOrderlyCloseWaitsForAReservationAndRunsItsTask() throws Exception {
        Pool pool = pool(1, 0);
        Caller<Boolean> closer;
        try (Reservation reservation = hooksOf(pool).reserve(WaitPolicy.NONE)) {
            pool.shutdown();
            closer = Caller.start(() -> pool.close(FOREVER));
            eventually(closer::isParked);
            assertThat(pool.isTerminated()).isFalse();
            assertThatThrownBy(() -> hooksOf(pool).reserve(WaitPolicy.NONE)).isInstanceOf(PoolClosedException.class);

            reservation.use(() -> pool.addTask(runs::incrementAndGet));
        }
        assertThat(resultOf(closer)).isTrue();
        assertThat(runs).hasValue(1);
    }

    @Test
    void aStoppedPoolRefusesAReservedTask() {
        Pool pool = pool(1, 0);
        try (Reservation reservation = hooksOf(pool).reserve(WaitPolicy.NONE)) {
            pool.shutdownNow();

            assertThatThrownBy(() -> reservation.use(() -> pool.addTask(NOTHING)))
                    .isInstanceOf(PoolClosedException.class);
        }
    }

    /** A reservation is the way to meet a stopped queue again and again. */
    @Test
    void aTaskThatExpiresWhileItIsRefusedHasOnlyOneOfThoseOutcomes() {
        Pool pool =
                pool(1, 0, builder -> builder.queueTimeout(Duration.ofNanos(1)).onFailure(timeout -> {}));
        int attempts = 50_000;
        try (Reservation reservation = hooksOf(pool).reserve(WaitPolicy.NONE)) {
            pool.shutdownNow();
            for (int task = 0; task < attempts; task++) {
                Throwable unused = catchThrowable(() -> reservation.use(() -> pool.addTask(NOTHING)));
            }
        }

        eventually(() -> pool.stats().rejected() + pool.stats().timedOut() >= attempts && pool.isTerminated());
        assertThat(pool.stats().rejected() + pool.stats().timedOut()).isEqualTo(attempts);
    }

    @Test
    void aPolicyEndsAWaitWithItsReason() {
        Pool pool = pool(1, 0);
        fill(pool);
        AtomicReference<String> reason = new AtomicReference<>();
        hooksOf(pool).setWaitPolicies(() -> new WaitPolicy() {
            @Override
            public String reasonToStop() {
                return reason.get();
            }
        });
        Caller<Void> caller = waitingSubmitter(pool);

        reason.set("The kitchen is on fire");

        assertThat(failureOf(caller)).isInstanceOf(PoolFullException.class).hasMessageEndingWith("on fire");
    }

    @Test
    void aPolicyCanAcceptInPlaceOfARefusalButNotForTryAddTask() {
        Pool pool = pool(1, 0, builder -> builder.submitTimeout(Duration.ofMillis(1)));
        fill(pool);
        hooksOf(pool).setWaitPolicies(() -> new WaitPolicy() {
            @Override
            public boolean acceptBeyondBound() {
                return true;
            }
        });

        pool.addTask(NOTHING);

        assertThat(pool.tryAddTask(NOTHING, Duration.ofMillis(1))).isFalse();
        assertThat(pool.queueDepth()).isOne();
    }

    @Test
    void onlyTheLastAttemptsFailureIsFinal() throws Exception {
        Pool pool = pool(1, 0, builder -> builder.retry(Retry.attempts(2).withBackoff(BRIEFLY, BRIEFLY)));
        Exception failure = new IllegalStateException();
        List<Optional<Throwable>> answers = new CopyOnWriteArrayList<>();

        failureOf(pool.submit(() -> {
            answers.add(Optional.ofNullable(hooksOf(pool).finalFailure(failure)));
            throw failure;
        }));

        assertThat(answers).containsExactly(Optional.empty(), Optional.of(failure));
    }

    @Test
    void afterARunTimeoutTheFinalFailureIsThatTimeout() throws Exception {
        Pool pool = pool(1, 0, builder -> builder.runTimeout(BRIEFLY));
        AtomicReference<Throwable> answer = new AtomicReference<>();

        pool.addTask(() -> {
            gate().passUnlessInterrupted();
            answer.set(hooksOf(pool).finalFailure(new InterruptedException()));
        });

        statsOnceIdle(pool);
        assertThat(answer.get()).isInstanceOf(TimeoutException.class);
    }
}
