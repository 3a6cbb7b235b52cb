package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import io.workerpool.Mapper;
import io.workerpool.NamedTask;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Spliterator;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A window of tasks that slides over a stream. Only the thread that reads the results reads the items. */
final class ParallelMap<T extends @Nullable Object, R extends @Nullable Object> implements Spliterator<R> {

    /** Queueing more than this keeps no worker busier, and would let one slow item pile up results without end. */
    private static final int MOST_QUEUED = 1024;

    private final Spliterator<T> items;
    private final JobBatch<R> window;
    private final Consumer<T> submission;
    private final Engine engine;
    private final Deque<JobFuture<R>> unread = new ArrayDeque<>();
    private int readButKept;
    private boolean exhausted;

    private ParallelMap(Spliterator<T> items, Mapper<? super T, ? extends R> work, JobBatch<R> window, Engine engine) {
        this.items = items;
        this.window = window;
        this.submission = item -> {
            JobFuture<R> future = window.add(new Mapping<T, R>(work, item), Deadline.UNLIMITED);
            if (future != null) {
                unread.add(future);
            }
        };
        this.engine = engine;
    }

    static <T extends @Nullable Object, R extends @Nullable Object> Stream<R> stream(
            ConfiguredSubmitter submitter, Stream<T> items, Mapper<? super T, ? extends R> work) {
        requireNonNull(items, "items");
        requireNonNull(work, "work");
        JobBatch<R> window = new JobBatch<>(submitter, true);
        return StreamSupport.stream(
                        () -> new ParallelMap<T, R>(items.spliterator(), work, window, submitter.engine),
                        ORDERED,
                        false)
                .onClose(() -> window.fail(new CancellationException("The stream is closed")))
                .onClose(items::close);
    }

    @Override
    public boolean tryAdvance(Consumer<? super R> action) {
        try {
            JobFuture<R> oldest = readAhead();
            if (oldest == null) {
                window.throwIfSettled();
                return false;
            }
            R result = window.resultOf(oldest);
            dropOldest();
            action.accept(result);
            return true;
        } catch (ExecutionException failed) {
            throw new CompletionException(failed.getCause());
        } catch (InterruptedException interrupt) {
            window.fail(interrupt);
            Thread.currentThread().interrupt();
            throw new CompletionException(interrupt);
        } catch (RuntimeException | Error abandoned) {
            // The source, a refusal or the consumer has ended the stream, so nobody will read the other results.
            window.fail(abandoned);
            throw abandoned;
        }
    }

    /**
     * Replaces the item that was last read, and widens the window only while the next result is not ready, so that a
     * slow source does not hold results back for long. Returns the oldest task.
     */
    private @Nullable JobFuture<R> readAhead() {
        readOne();
        JobFuture<R> oldest = unread.peek();
        while (oldest != null && !oldest.isDone() && readOne()) {}
        return oldest;
    }

    /** Tells the batch in bulk, which keeps the cost for each item flat however wide the window is. */
    @SuppressWarnings("FutureReturnValueIgnored") // Its result has been read.
    private void dropOldest() {
        unread.remove();
        if (++readButKept > unread.size() / 8) {
            window.forget(readButKept);
            readButKept = 0;
        }
    }

    private long widest() {
        Settings.Sizes sizes = engine.sizes();
        return (long) sizes.capacity() + Math.min(sizes.queueCapacity(), MOST_QUEUED);
    }

    private boolean readOne() {
        if (exhausted || unread.size() >= widest() || window.isSettled()) {
            return false;
        }
        exhausted = !items.tryAdvance(submission);
        return !exhausted;
    }

    @Override
    public @Nullable Spliterator<R> trySplit() {
        return null;
    }

    @Override
    public long estimateSize() {
        return Long.MAX_VALUE;
    }

    @Override
    public int characteristics() {
        return ORDERED;
    }

    /** Goes by the user's function, as a lambda here would give every map's tasks the same name. */
    private record Mapping<T extends @Nullable Object, R extends @Nullable Object>(
            Mapper<? super T, ? extends R> work, T item) implements Callable<R>, NamedTask {

        @Override
        public R call() throws Exception {
            return work.apply(item);
        }

        @Override
        public String name() {
            return Tasks.nameOf(work);
        }
    }
}
