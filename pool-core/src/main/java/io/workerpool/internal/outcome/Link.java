package io.workerpool.internal.outcome;

import java.lang.ref.WeakReference;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One entry in a future's list of those that it waits for. It can be listed before its source is known. */
final class Link {

    /** Published by the write that lists this link. */
    @Nullable
    Link older;

    /**
     * Weak, or the end of an ever-growing chain of stages would keep all of it alive. Whatever will complete an
     * unfinished source keeps that alive. Volatile: pairs with source() in a deadlock check.
     */
    private volatile @Nullable WeakReference<Lineage<?>> target;

    /** Does nothing if the source is not a pool's. */
    void to(CompletionStage<?> source) {
        if (source instanceof Lineage<?> lineage) {
            target = new WeakReference<>(lineage);
        }
    }

    @Nullable
    Lineage<?> source() {
        WeakReference<Lineage<?>> known = target;
        return known == null ? null : known.get();
    }
}
