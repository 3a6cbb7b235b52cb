package io.workerpool.spring.transaction;

import io.workerpool.spi.Reservation;
import io.workerpool.spring.contract.Transactions.Outcome;
import io.workerpool.spring.transaction.Transaction.Participant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An {@code afterCommit} call. Any transaction around it can roll it back, and the outermost releases it. */
final class HeldSubmission {

    private final Consumer<Outcome> call;
    private final Room room;
    private boolean ended;

    private HeldSubmission(Consumer<Outcome> call, Room room) {
        this.call = call;
        this.room = room;
    }

    /** {@code waits} is null for a pool of another implementation, which is simply asked after the commit. */
    static void add(List<Transaction> open, @Nullable TransactionalWaits waits, Consumer<Outcome> call) {
        Transaction outermost = open.get(0);
        Room room = waits == null ? new Room(null) : outermost.shared(waits, Room.class, () -> new Room(waits));
        HeldSubmission held = new HeldSubmission(call, room);
        for (Transaction transaction : open) {
            transaction.add(held.partIn(transaction, transaction == outermost));
        }
    }

    private Participant partIn(Transaction transaction, boolean outermost) {
        return new Participant() {
            @Override
            public void beforeCommit() {
                if (!ended && !transaction.isAborted() && outermost) {
                    room.reserve();
                }
            }

            @Override
            public void ended(Outcome outcome) {
                if (!ended && (outermost || outcome != Outcome.COMMITTED)) {
                    ended = true;
                    room.use(outcome, call);
                }
            }
        };
    }

    /** A transaction waits once for each pool. Its calls are in memory already, so they all enter together. */
    private static final class Room implements Participant {

        private @Nullable TransactionalWaits toAsk;
        private @Nullable Reservation reservation;

        Room(@Nullable TransactionalWaits toAsk) {
            this.toAsk = toAsk;
        }

        void reserve() {
            if (toAsk != null) {
                reservation = toAsk.reserveBeforeCommit();
                toAsk = null;
            }
        }

        void use(Outcome outcome, Consumer<Outcome> call) {
            if (reservation != null && outcome == Outcome.COMMITTED) {
                reservation.use(() -> call.accept(outcome));
            } else {
                call.accept(outcome);
            }
        }

        @Override
        public void ended(Outcome outcome) {
            if (reservation != null) {
                reservation.close();
            }
        }
    }
}
