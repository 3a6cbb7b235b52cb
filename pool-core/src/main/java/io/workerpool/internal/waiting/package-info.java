/** Who waits for whom? Finds pools that wait on themselves, and has them give way. */
@NullMarked
package io.workerpool.internal.waiting;

import org.jspecify.annotations.NullMarked;
