/** What every part uses: counts, time and spinning. */
@NullMarked
package io.workerpool.internal.support;

import org.jspecify.annotations.NullMarked;
