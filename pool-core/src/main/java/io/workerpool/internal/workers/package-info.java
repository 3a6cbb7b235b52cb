/** Who runs it? Starts, wakes, parks and retires workers. */
@NullMarked
package io.workerpool.internal.workers;

import org.jspecify.annotations.NullMarked;
