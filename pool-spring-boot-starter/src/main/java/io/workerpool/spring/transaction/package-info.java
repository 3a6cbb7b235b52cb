/** Tells the advice when the caller's transaction ends. Not for applications to import. */
@NullMarked
package io.workerpool.spring.transaction;

import org.jspecify.annotations.NullMarked;
