/** Whether a pool is open, and whether it keeps the JVM alive. */
@NullMarked
package io.workerpool.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
