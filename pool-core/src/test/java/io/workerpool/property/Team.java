package io.workerpool.property;

import io.workerpool.Submitter;
import io.workerpool.TaskGroup;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tasks that succeed or fail together, in a group or a map. The last has the step's body, or the first does. */
final class Team {

    private final Ledger ledger;
    private final Options options;
    private final Submitter view;
    private final List<Ticket> members;

    Team(Ledger ledger, Step step) {
        this.ledger = ledger;
        this.options = step.options();
        this.view = options.viewOf(ledger.pool);
        int size = 1 + step.number() % 5;
        int special = step.number() % 2 == 0 ? 0 : size - 1;
        this.members = IntStream.range(0, size)
                .mapToObj(index -> Ticket.open(ledger, index == special ? step.body() : Body.LINGER, options))
                .toList();
        members.forEach(member -> member.expectCancellation(true));
    }

    void joinGroup() {
        group(true);
    }

    void abandonGroup() {
        group(false);
    }

    void readMap() {
        map(members.size());
    }

    void abandonMap() {
        map(1);
    }

    private void group(boolean join) {
        try (TaskGroup<Ticket> group = view.group()) {
            members.forEach(group::add);
            if (join) {
                checkResults(group.join(), members.size());
            }
        } catch (RejectedExecutionException refusal) {
            ledger.refused(refusal);
        } catch (ExecutionException failed) {
            checkFailure(failed.getCause());
        } catch (InterruptedException byAnotherClient) {
            // The close has cancelled the rest.
        }
        members.forEach(Ticket::forbidRunning);
    }

    private void map(int wanted) {
        try (Stream<Ticket> results = view.map(members.stream(), Ticket::call)) {
            checkResults(results.limit(wanted).toList(), wanted);
        } catch (RejectedExecutionException refusal) {
            ledger.refused(refusal);
        } catch (CompletionException failed) {
            if (failed.getCause() instanceof InterruptedException) {
                ledger.require(Thread.currentThread().isInterrupted(), "An interrupted reader keeps its flag");
            } else {
                checkFailure(failed.getCause());
            }
        }
    }

    private void checkResults(List<Ticket> results, int wanted) {
        ledger.require(results.equals(members.subList(0, wanted)), "Results come in the order of their tasks");
        results.forEach(Ticket::gaveItsResult);
    }

    private void checkFailure(Throwable cause) {
        ledger.require(
                members.stream().anyMatch(member -> member.threw(cause))
                        || (Reports.isQueueTimeout(cause) && options.mayExpireWaiting())
                        || (Reports.isRunTimeout(cause) && options.mayOverrun())
                        || (cause instanceof CancellationException && ledger.mayCutOff()),
                "A group or a map throws the failure that ended it, but threw " + cause);
    }
}
