package io.workerpool.property;

import io.workerpool.Pool;
import io.workerpool.Submitter;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One thread's use of the pool: the steps that {@link Action} is written in. */
final class Client {

    private final Round round;
    private final Ledger ledger;

    Client(Round round, Ledger ledger) {
        this.round = round;
        this.ledger = ledger;
    }

    Pool pool() {
        return ledger.pool;
    }

    void tryAdd(Step step, BiPredicate<Submitter, Ticket> way) {
        Ticket ticket = Ticket.open(ledger, step.body(), step.options());
        ticket.handIn(way);
        if (ticket.hasFuture()) {
            round.share(ticket);
        }
    }

    void add(Step step, BiConsumer<Submitter, Ticket> way) {
        tryAdd(step, (pool, ticket) -> {
            way.accept(pool, ticket);
            return true;
        });
    }

    void submit(Step step, BiFunction<Submitter, Ticket, Future<?>> way) {
        tryAdd(step, (pool, ticket) -> ticket.acceptedWith(way.apply(pool, ticket)));
    }

    /** Grows with the square of the queue up to a point, as tasks are only cheap where few of them have to wait. */
    void burst(Step step) {
        int bound = ledger.shape.rateLimited() ? 1 : ledger.shape.bound();
        ledger.open(new Burst(ledger, step.number() * bound * Math.min(4, 1 + bound / 1024)))
                .handIn();
    }

    Team team(Step step) {
        return new Team(ledger, step);
    }

    void invokeAll(Step step) {
        invoke(step, tickets -> {
            List<Future<Ticket>> futures = pool().invokeAll(tickets);
            for (int index = 0; index < tickets.size(); index++) {
                ledger.require(futures.get(index).isDone(), "invokeAll waits for every task");
                tickets.get(index).acceptedWith(futures.get(index));
            }
        });
    }

    void invokeAny(Step step) {
        invoke(
                step,
                tickets -> ledger.require(tickets.contains(pool().invokeAny(tickets)), "invokeAny returns a result"));
    }

    /** The future may be another client's. */
    void withRecentFuture(Step step, Consumer<Ticket> use) {
        Ticket ticket = round.recent(step.number());
        if (ticket != null) {
            use.accept(ticket);
        }
    }

    void resize(Step step) {
        ledger.steering.resize(step);
        Action.TRY.perform(this, step);
    }

    void pause(Step step) {
        ledger.steering.pause(step, () -> Action.TRY.perform(this, step));
    }

    void interruptClient(Step step) {
        round.interrupt(step.number());
    }

    private void invoke(Step step, Invocation invocation) {
        List<Ticket> tickets = Stream.generate(() -> Ticket.open(ledger, step.body(), Options.PLAIN))
                .limit(1 + step.number() % 3)
                .toList();
        tickets.forEach(ticket -> ticket.expectCancellation(true));
        try {
            invocation.run(tickets);
        } catch (RejectedExecutionException refusal) {
            ledger.refused(refusal);
        } catch (InterruptedException whileWaitingForRoomOrResults) {
            ledger.perhapsRefused();
        } catch (ExecutionException noneSucceeded) {
            ledger.require(step.body().mayThrow() || ledger.mayCutOff(), "invokeAny fails only if every task does");
        }
    }

    private interface Invocation {
        void run(List<Ticket> tickets) throws InterruptedException, ExecutionException;
    }
}
