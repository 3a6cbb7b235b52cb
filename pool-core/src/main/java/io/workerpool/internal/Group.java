package io.workerpool.internal;

import io.workerpool.TaskGroup;
import io.workerpool.internal.outcome.MemberFuture;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Members that are all kept, to be joined and closed as one. */
final class Group<T extends @Nullable Object> implements TaskGroup<T> {

    private final Members<T> members;

    /** Volatile: pairs with add() on other threads. One that misses it is still kept out, by the failure. */
    private volatile boolean closed;

    /** How many members at the front are known to have succeeded. Any earlier value is as true, so it needs no order. */
    private int joined;

    Group(View view) {
        members = new Members<>(view);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The members keep it.
    public void add(Callable<? extends T> task) {
        if (closed) {
            throw new IllegalStateException("The group is closed");
        }
        members.add(task);
    }

    @Override
    public List<T> join() throws InterruptedException, ExecutionException {
        List<T> results = new ArrayList<>();
        // Tasks may add more, so look again after each round.
        for (List<MemberFuture<T>> round = members.from(0); !round.isEmpty(); round = members.from(results.size())) {
            for (MemberFuture<T> future : round) {
                results.add(members.resultOf(future));
            }
        }
        members.throwIfFailed();
        joined = results.size();
        return Collections.unmodifiableList(results);
    }

    @Override
    public void close() {
        closed = true;
        members.settle(new Closed());
        // Also after an earlier failure, whose thread may not have reached them all.
        List<MemberFuture<T>> rest = members.from(joined);
        Invocation.cancelAll(rest);
        rest.forEach(MemberFuture::awaitBody);
    }

    /** Every close makes one and few are ever seen, so it takes no stack trace. */
    private static final class Closed extends CancellationException {

        private static final long serialVersionUID = 1;

        Closed() {
            super("The group is closed");
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}
