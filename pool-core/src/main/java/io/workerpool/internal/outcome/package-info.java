/** How did it end? Futures and the failure handler. */
@NullMarked
package io.workerpool.internal.outcome;

import org.jspecify.annotations.NullMarked;
