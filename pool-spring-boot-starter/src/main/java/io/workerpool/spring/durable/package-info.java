/** Stores calls in the application's database, and runs them through db-scheduler. Not for applications to import. */
@NullMarked
package io.workerpool.spring.durable;

import org.jspecify.annotations.NullMarked;
