/** Is there room? If not, who waits, and for how long? */
@NullMarked
package io.workerpool.internal.admission;

import org.jspecify.annotations.NullMarked;
