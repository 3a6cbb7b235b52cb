package io.workerpool.property;

import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** What a client thread can do in one step. A new constant joins the property and the soak by itself. */
enum Action {
    ADD((client, step) -> client.add(step, (pool, task) -> pool.addTask(task::call))),
    EXECUTE((client, step) -> client.add(step, (pool, task) -> pool.execute(task.asRunnable()))),
    TRY((client, step) -> client.tryAdd(step, (pool, task) -> pool.tryAddTask(task::call))),
    TIMED_TRY((client, step) -> client.tryAdd(step, (pool, task) -> pool.tryAddTask(task::call, step.time()))),
    BURST(Client::burst),

    SUBMIT_CALLABLE((client, step) -> client.submit(step, (pool, task) -> pool.submit(task))),
    SUBMIT_RUNNABLE((client, step) -> client.submit(step, (pool, task) -> pool.submit(task.withoutResult()))),
    SUBMIT_WITH_RESULT((client, step) ->
            client.submit(step.withoutOptions(), (pool, task) -> client.pool().submit(task::call, task))),
    SUBMIT_TASK((client, step) -> client.submit(step, (pool, task) -> pool.submitTask(task.withoutResult()::run))),
    SUBMIT_STAGE((client, step) -> client.submit(
            step, (pool, task) -> pool.submitStage(() -> CompletableFuture.completedFuture(task.call())))),
    INVOKE_ALL(Client::invokeAll),
    INVOKE_ANY(Client::invokeAny),
    JOIN_GROUP((client, step) -> client.team(step).joinGroup()),
    ABANDON_GROUP((client, step) -> client.team(step).abandonGroup()),
    READ_MAP((client, step) -> client.team(step).readMap()),
    ABANDON_MAP((client, step) -> client.team(step).abandonMap()),

    AWAIT((client, step) -> client.withRecentFuture(step, Ticket::awaitFuture)),
    CANCEL((client, step) -> client.withRecentFuture(step, ticket -> ticket.cancel(false))),
    CANCEL_AND_INTERRUPT((client, step) -> client.withRecentFuture(step, ticket -> ticket.cancel(true))),
    INTERRUPT_CLIENT(Client::interruptClient),
    START_WORKER((client, step) -> client.pool().startWorker()),
    RESIZE(Client::resize),
    PAUSE(Client::pause);

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas above capture nothing.
    private final BiConsumer<Client, Step> effect;

    Action(BiConsumer<Client, Step> effect) {
        this.effect = effect;
    }

    void perform(Client client, Step step) {
        effect.accept(client, step);
    }
}
