/**
 * Follows each thread's transactions, and fits calls and waits for room to them. Not for applications to import.
 *
 * <p>Spring's synchronization manager cannot say which transactions are open: it shows only the innermost, still shows
 * that while its listeners run, and shows nothing for a manager without synchronization. So a {@link
 * io.workerpool.spring.transaction.TransactionWatcher} listens to every manager bean and keeps a {@link
 * io.workerpool.spring.transaction.TransactionStack} for each thread. Everything else asks that stack.
 */
@NullMarked
package io.workerpool.spring.transaction;

import org.jspecify.annotations.NullMarked;
