/** A bounded worker pool. Start at {@link io.workerpool.Pool}. */
@NullMarked
package io.workerpool;

import org.jspecify.annotations.NullMarked;
