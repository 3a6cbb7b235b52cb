/** Which task is next? */
@NullMarked
package io.workerpool.internal.ordering;

import org.jspecify.annotations.NullMarked;
