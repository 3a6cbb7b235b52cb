package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.workerpool.Pool;
import io.workerpool.PoolFullException;
import io.workerpool.spring.AnnotationTest.Calls;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import reactor.core.scheduler.Schedulers;

class EventLoopTest {

    private static Future<?> onEventLoop(Callable<?> body) {
        FutureTask<?> result = new FutureTask<>(body);
        Schedulers.single().schedule(result);
        return result;
    }

    @Test
    void aFullPoolRefusesAnEventLoopAtOnceAndOneWithRoomAcceptsIt() throws Exception {
        try (var context = App.of(Calls.class)
                        .with("pool.defaults.capacity=1", "pool.defaults.queue-capacity=0")
                        .start();
                var gate = new Gate()) {
            Pool pool = context.getBean(Pool.class);
            Calls calls = context.getBean(Calls.class);
            onEventLoop(() -> pool.tryAddTask(gate::pass)).get();

            for (Callable<?> submission : List.<Callable<?>>of(
                    calls::stage, () -> pool.submit(() -> "never").isDone())) {
                assertThatThrownBy(onEventLoop(submission)::get)
                        .hasCauseInstanceOf(PoolFullException.class)
                        .hasMessageContaining("must not block");
            }
            assertThat(onEventLoop(() -> pool.tryAddTask(() -> {}, Duration.ofHours(1)))
                            .get())
                    .isEqualTo(false);
        }
    }
}
